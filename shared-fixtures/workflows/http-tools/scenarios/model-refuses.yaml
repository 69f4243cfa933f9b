input: Hello.
model:
  - json: {choices: [{message: {content: null, refusal: I will not.}, finish_reason: stop}]}
expect: {stop_reason: model_error, error: refusal}
