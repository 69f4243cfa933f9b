input: What time is it?
model:
  - call: {clock_get_current_time: {timezone: UTC}}
  - say: Nine.
tools:
  clock_get_current_time:
    before: [{status: 503}]
    text: "09:00"
expect:
  tools_used: [{name: clock_get_current_time, status: ok}]
  requests:
    2.tool.clock_get_current_time.1: {attempts: 2}
