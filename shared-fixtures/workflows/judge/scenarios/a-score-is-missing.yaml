input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - {polite: 1}
expect: {stop_reason: judge_error, error: judge_reply}
