input: Where is A-1?
model:
  - {status: 503, fallback: [{fault: reset}, {status: 404, text: no such model}]}
expect: {stop_reason: model_error, error: status}
