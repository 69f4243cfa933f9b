input: Where is A-1?
model:
  - say: I GUARANTEE that A-１ is fine.
  - say: A-1 is fine.
judge:
  - {polite: 1, grounded: 1}
expect:
  stop_reason: completed
  criteria: {names_order: true, looked_up: false}
  requests:
    2.model.2: {contains: ["- names_order:", "- no_promise:"]}
