input: Hello.
model:
  - events:
      - choices: [{delta: {content: Hel}}]
      - error: {message: Overloaded}
expect: {stop_reason: model_error, error: provider_error}
