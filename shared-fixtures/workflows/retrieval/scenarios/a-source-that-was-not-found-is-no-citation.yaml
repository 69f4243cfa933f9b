input: Do you sell pianos?
model:
  - call: [{policies: {query: constructor __proto__ pianos}}, {policies: {query: ""}}]
  - say: Yes (policies/refunds.md).
  - say: Really (refunds.md).
expect:
  stop_reason: criteria_unmet
  tools_used: [{name: policies, status: ok}, {name: policies, status: ok}]
  criteria: {grounded: false}
  requests:
    4.model.2: {contains: '"content":"[]"'}
