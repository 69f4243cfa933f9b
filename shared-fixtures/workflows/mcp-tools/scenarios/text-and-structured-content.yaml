input: What time is it here, and in Seoul?
model:
  - call:
      - clock_get_current_time: {timezone: UTC}
      - clock_convert_time: {time: "09:00", source_timezone: UTC, target_timezone: Asia/Seoul}
  - say: Nine, and six in the evening.
tools:
  clock_get_current_time: {text: 오전 9시 🕘, delay: 0.02}
  clock_convert_time:
    json: {time: "18:00", difference: 9}
expect:
  stop_reason: completed
  tools_used: [{name: clock_get_current_time, status: ok}, {name: clock_convert_time, status: ok}]
  requests:
    2.tool.clock_get_current_time.1:
      body: {name: get_current_time, arguments: {timezone: UTC}}
    4.model.2:
      contains: [오전 9시 🕘, '{"difference":9,"time":"18:00"}']
