input: Hello.
model:
  - {say: Let me look., finish: tool_calls}
expect: {stop_reason: model_error, error: missing_calls}
