input: Hello.
model:
  - fault: cancel
expect: {stop_reason: cancelled}
