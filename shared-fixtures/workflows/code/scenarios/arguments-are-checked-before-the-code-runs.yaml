input: What is the total?
model:
  - call: {total: {text: 12}}
  - say: I cannot tell.
expect:
  stop_reason: completed
  tools_used: [{name: total, status: invalid}]
