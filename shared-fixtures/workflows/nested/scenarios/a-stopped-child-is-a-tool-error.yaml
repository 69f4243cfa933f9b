input: May I return it?
model:
  - call: [{review: {input: A return}}, {second_opinion: {input: Well?}}, {review: {input: 7}}]
  - say: I cannot tell.
tools:
  review:
    model:
      - say: Perhaps.
  second_opinion:
    model:
      - status: 400
expect:
  stop_reason: completed
  tools_used:
    - {name: review, status: error}
    - {name: second_opinion, status: error}
    - {name: review, status: invalid}
  criteria: {review/decided: false}
  requests:
    4.model.2: {contains: [stopped with criteria_unmet, stopped with model_error], lacks: Perhaps}
