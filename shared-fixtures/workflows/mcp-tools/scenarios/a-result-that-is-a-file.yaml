input: Show me a clock.
model:
  - call: {clock_get_current_time: {timezone: UTC}}
  - say: It is noon.
tools:
  clock_get_current_time: {file: {name: face.gif, data: R0lGODlhAP8=}}
expect:
  requests:
    3.model.2: {contains: [face.gif, "data:image/gif;base64,R0lGODlhAP8="]}
