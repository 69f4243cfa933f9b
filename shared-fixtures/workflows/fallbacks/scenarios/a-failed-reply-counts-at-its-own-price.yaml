input: Where is A-1?
model:
  - finish: length
    usage: {input_tokens: 1000}
    fallback: [{finish: length, usage: {input_tokens: 1000}}]
expect: {stop_reason: budget_exceeded, error: cost}
