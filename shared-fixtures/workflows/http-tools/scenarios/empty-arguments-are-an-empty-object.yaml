input: Is it up?
model:
  - call: {ping: ""}
  - say: Yes.
tools:
  ping: {text: pong}
expect:
  stop_reason: completed
  tools_used: [{name: ping, status: ok}]
