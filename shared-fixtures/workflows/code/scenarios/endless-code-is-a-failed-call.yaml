input: Try it.
model:
  - call: {spin: {}}
  - say: It did not end.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  tools_used: [{name: spin, status: error}]
  requests:
    4.model.2: {contains: "`timeout` of 0.1 seconds"}
