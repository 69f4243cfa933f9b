input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - {polite: 8, grounded: true}
expect: {stop_reason: judge_error, error: judge_reply}
