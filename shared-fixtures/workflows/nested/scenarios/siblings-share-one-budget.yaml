input: Read twice.
model:
  - call: [{second_opinion: {input: Read.}}, {second_opinion: {input: Read again.}}]
tools:
  second_opinion:
    - model:
        - &reads {call: [{rules: {}}, {rules: {}}, {rules: {}}]}
        - say: Read.
      tools:
        rules: {text: 30 days}
    - model: [*reads]
expect: {stop_reason: budget_exceeded, error: tool_calls}
