input: Who is in charge?
model:
  - {status: 400, text: "EMP-1234, kim@example.com, may not ask."}
expect: {stop_reason: model_error, error: status}
