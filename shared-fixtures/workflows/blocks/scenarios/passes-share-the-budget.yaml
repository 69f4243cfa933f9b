input: {case: translate, parts: [eins, zwei, drei]}
tools:
  draft:
    - model: [{say: one, usage: {input_tokens: 2600}, delay: 0.05}]
    - model: [{say: two, usage: {input_tokens: 2600}}]
expect: {stop_reason: budget_exceeded, error: tokens}
