input: Quick.
model:
  - call: {impatient: {input: Now.}}
  - say: Too slow.
tools:
  impatient:
    tools:
      patient:
        model:
          - fault: stall
expect:
  stop_reason: completed
  tools_used: [{name: impatient, status: error}, {name: impatient/patient, status: error}]
  requests:
    3.model.2: {contains: stopped with timeout}
