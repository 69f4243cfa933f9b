input: Hello.
model:
  - {status: 400, json: {error: {message: Unknown model}}}
expect: {stop_reason: model_error, error: status}
