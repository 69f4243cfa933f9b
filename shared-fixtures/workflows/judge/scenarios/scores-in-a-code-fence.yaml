input: Where is A-1?
model:
  - say: A-1 left.
judge:
  - say: "```json\n{\"scores\": {\"polite\": 1.0, \"grounded\": 1}}\n```"
expect: {stop_reason: completed}
