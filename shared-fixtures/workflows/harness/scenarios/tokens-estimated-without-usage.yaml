input: Look.
model:
  - {call: {get_order: {id: A-1}}, usage: {input_tokens: 1900, output_tokens: 0}}
  - {call: {get_order: {id: A-2}}, usage: {input_tokens: 0, output_tokens: 0}}
tools:
  get_order: {text: shipped}
expect: {stop_reason: budget_exceeded, error: tokens}
