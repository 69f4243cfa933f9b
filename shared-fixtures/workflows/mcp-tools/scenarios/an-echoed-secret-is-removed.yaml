input: What time is it?
model:
  - call: [{clock_get_current_time: {timezone: UTC}}, {clock_get_current_time: {timezone: UTC}}]
  - say: Nine.
tools:
  clock_get_current_time:
    - json: {time: "09:00", token: "${CLOCK_TOKEN}"}
    - error: ${CLOCK_TOKEN} has expired.
expect:
  stop_reason: completed
  requests:
    4.model.2: {contains: ["09:00", has expired.], lacks: "${CLOCK_TOKEN}"}
