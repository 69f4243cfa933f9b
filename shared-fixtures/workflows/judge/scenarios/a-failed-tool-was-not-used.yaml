input: Where is A-1?
model:
  - call: {get_order: {}}
  - say: A-1 is unknown.
judge:
  - {polite: 1, grounded: 1}
tools:
  get_order: {status: 404}
expect: {stop_reason: completed, criteria: {looked_up: false}}
