input: Look.
model:
  - {call: {get_order: {id: A-1}}, usage: {input_tokens: 1000, output_tokens: 750}}
tools:
  get_order: {text: shipped}
expect: {stop_reason: budget_exceeded, error: cost}
