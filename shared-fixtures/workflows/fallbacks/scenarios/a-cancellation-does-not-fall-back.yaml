input: Where is A-1?
model:
  - {fault: cancel}
expect: {stop_reason: cancelled}
