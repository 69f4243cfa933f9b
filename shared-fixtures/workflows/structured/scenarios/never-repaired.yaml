input: {order: A-1}
model:
  - say: NaN
  - say: "{}"
  - say: "[]"
expect: {stop_reason: invalid_output, error: output_schema}
