input: Hello.
model:
  - text: <html>Welcome to nginx</html>
expect: {stop_reason: model_error, error: malformed_reply}
