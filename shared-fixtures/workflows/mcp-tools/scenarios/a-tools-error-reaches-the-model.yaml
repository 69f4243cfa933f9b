input: What time is it on Mars?
model:
  - call: {clock_get_current_time: {timezone: Mars/Olympus}}
  - call: {clock_get_current_time: {timezone: UTC}}
  - say: I only know the Earth's.
tools:
  clock_get_current_time:
    - error: No such zone.
    - text: "09:00"
expect:
  stop_reason: completed
  tools_used:
    - {name: clock_get_current_time, status: error}
    - {name: clock_get_current_time, status: ok}
  requests:
    2.tool.clock_get_current_time.1: {attempts: 1}
    3.model.2: {contains: No such zone.}
