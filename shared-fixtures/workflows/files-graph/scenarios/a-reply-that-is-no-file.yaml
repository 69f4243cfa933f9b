input: What is it?
files: [../../files/pixel.png]
tools:
  enlarge: {json: {name: busy}}
expect: {stop_reason: tool_error}
