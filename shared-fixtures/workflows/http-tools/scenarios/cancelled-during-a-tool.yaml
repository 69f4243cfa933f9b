input: Search.
model:
  - call: {search: {}}
tools:
  search: {fault: cancel}
expect: {stop_reason: cancelled}
