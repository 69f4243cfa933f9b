input: Quick.
model:
  - call: {hurried: {input: Now.}}
  - say: Too slow.
tools:
  hurried:
    model:
      - fault: stall
expect:
  stop_reason: completed
  tools_used: [{name: hurried, status: error}]
  requests:
    3.model.2: {contains: stopped with timeout}
