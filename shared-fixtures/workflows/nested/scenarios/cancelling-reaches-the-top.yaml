input: Well?
model:
  - call: {second_opinion: {input: Well?}}
tools:
  second_opinion:
    model:
      - fault: cancel
expect: {stop_reason: cancelled}
