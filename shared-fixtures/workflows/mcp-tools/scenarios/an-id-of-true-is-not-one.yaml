input: What time is it?
model:
  - call: {clock_get_current_time: {timezone: UTC}}
  - say: It is noon.
tools:
  clock_get_current_time:
    events:
      - {jsonrpc: "2.0", id: true, result: {content: [{type: text, text: Not ours.}], isError: true}}
      - {jsonrpc: "2.0", id: 1, result: {content: [{type: text, text: Noon.}]}}
expect:
  stop_reason: completed
  tools_used:
    - {name: clock_get_current_time, status: ok}
