input: Say it.
model: [{say: "{}"}]
expect: {stop_reason: judge_error, error: criterion_failed}
