input: Where is A-1?
model:
  - say: A-1. Go away.
  - say: A-1 is on its way, thank you.
judge:
  - {polite: 0.1, grounded: 1, feedback: Be kinder.}
  - {polite: 0.9, grounded: 1}
expect:
  stop_reason: completed
  requests:
    3.model.2: {contains: ["- polite:", Be kinder.]}
