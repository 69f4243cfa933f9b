input: What time is it?
model:
  - call: [{clock_get_current_time: {timezone: UTC}}, {clock_get_current_time: {timezone: UTC}}]
  - say: The clock is broken.
tools:
  clock_get_current_time:
    - {status: 401, text: Who are you?}
    - {events: [not JSON]}
expect:
  stop_reason: completed
  tools_used:
    - {name: clock_get_current_time, status: error}
    - {name: clock_get_current_time, status: error}
