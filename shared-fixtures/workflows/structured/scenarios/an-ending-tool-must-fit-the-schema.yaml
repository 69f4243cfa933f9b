input: {order: A-1}
model:
  - call: {decide_by_rule: {}}
tools:
  decide_by_rule: {json: {verdict: none}}
expect: {stop_reason: invalid_output}
