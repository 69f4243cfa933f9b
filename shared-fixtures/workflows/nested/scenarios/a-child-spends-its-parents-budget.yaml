input: Read everything.
model:
  - call: {second_opinion: {input: Read.}}
tools:
  second_opinion:
    model:
      - call: [{rules: {}}, {rules: {}}, {rules: {}}, {rules: {}}, {rules: {}}, {rules: {}}]
expect: {stop_reason: budget_exceeded, tools_used: [{name: second_opinion, status: error}]}
