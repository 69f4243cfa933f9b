# A model that keeps guessing gets no answer through.
input: Where is my order A-1002?
model:
  - say: Order A-1002 should arrive tomorrow.
  - say: Order A-1002 is surely on its way.
judge:
  - {polite: 1}
  - {polite: 1}
expect:
  stop_reason: criteria_unmet
  tools_used: []
  criteria: {looked_up: false, read_policy: false, polite: true}
