input: Hello.
model:
  - {status: 503, before: [{status: 503}, {status: 503}]}
expect:
  stop_reason: model_error
  requests:
    1.model.1: {attempts: 3}
