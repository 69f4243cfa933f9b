input: Where is A-1?
model:
  - {finish: content_filter}
expect: {stop_reason: model_error, error: refusal}
