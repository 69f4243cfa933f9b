input: What time is it?
model:
  - call: {clock_get_current_time: {timezone: 9}}
  - call: {clock_get_current_time: {timezone: UTC, nonce: 9007199254740993}}
  - say: I could not ask.
tools:
  clock_get_current_time: []
expect:
  stop_reason: completed
  tools_used:
    - {name: clock_get_current_time, status: invalid}
    - {name: clock_get_current_time, status: invalid}
