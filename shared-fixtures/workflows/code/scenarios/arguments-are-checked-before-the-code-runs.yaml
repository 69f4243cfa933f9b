input: What is the total?
model:
  - call: {total: {text: 12}}
  - say: I cannot tell.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  tools_used: [{name: total, status: invalid}]
