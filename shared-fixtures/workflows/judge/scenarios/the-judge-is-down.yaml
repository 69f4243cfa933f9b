input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - {status: 401}
expect: {stop_reason: judge_error, error: status}
