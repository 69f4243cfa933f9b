input: Hello.
model:
  - fault: stall
expect: {stop_reason: timeout, error: deadline}
