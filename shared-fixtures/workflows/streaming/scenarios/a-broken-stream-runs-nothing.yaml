input: Look.
model:
  - events: &broken
      - choices: [{delta: {tool_calls: [{index: 0, id: a, function: {name: look, arguments: ""}}]}}]
    before: [{events: *broken}, {events: *broken}]
expect: {stop_reason: model_error, error: broken_stream, tools_used: []}
