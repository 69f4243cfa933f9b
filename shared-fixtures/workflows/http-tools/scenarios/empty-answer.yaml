input: Hello.
model:
  - say: " \n"
expect: {stop_reason: model_error, error: empty_reply}
