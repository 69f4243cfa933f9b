input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - {polite: 0.65, grounded: 1}
expect: {stop_reason: completed, criteria: {polite: false}}
