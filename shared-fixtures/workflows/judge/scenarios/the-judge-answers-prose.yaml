input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - say: Looks good to me!
expect: {stop_reason: judge_error, error: judge_reply}
