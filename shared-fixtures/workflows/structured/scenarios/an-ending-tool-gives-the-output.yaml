input: {order: A-1}
model:
  - call: {decide_by_rule: {}}
tools:
  decide_by_rule: {json: {refund: false}}
expect: {stop_reason: completed, final_output: {refund: false}}
