input: Read twice.
model:
  - call: [{second_opinion: {input: Read.}}, {second_opinion: {input: Read again.}}]
tools:
  second_opinion:
    model:
      - call: [{rules: {}}, {rules: {}}, {rules: {}}]
      - say: Read.
    tools:
      rules: {text: 30 days}
expect: {stop_reason: budget_exceeded, error: tool_calls}
