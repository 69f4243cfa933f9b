input: Where is A-1?
model:
  - say: A-1 is on the moon.
  - say: A-1 is on Mars.
judge:
  - {polite: 1, grounded: 0.69}
  - {polite: 1, grounded: 0}
expect: {stop_reason: criteria_unmet, criteria: {grounded: false}}
