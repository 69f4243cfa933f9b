input: Who is in charge?
model:
  - {status: 400, text: The password hunter2 is wrong.}
expect: {stop_reason: model_error, error: status}
