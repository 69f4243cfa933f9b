input: Look it up.
model:
  - call: [{get_order: {id: ".."}}, {get_order: {id: "."}}, {get_order: {id: ""}}]
  - say: I cannot.
expect:
  stop_reason: completed
  tools_used:
    - {name: get_order, status: invalid}
    - {name: get_order, status: invalid}
    - {name: get_order, status: invalid}
