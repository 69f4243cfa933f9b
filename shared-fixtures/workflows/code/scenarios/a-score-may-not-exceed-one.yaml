input: Say it.
model: [{say: '{"score": 7}'}]
expect: {stop_reason: judge_error, error: criterion_failed}
