input: Hello.
model: [{say: Hello.}]
judge: [{polite: 1, finish: content_filter}]
expect: {stop_reason: judge_error, error: refusal}
