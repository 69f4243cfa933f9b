input: Where is A-1?
env: {SHOP_TOKEN: echoed/token+12345}
model:
  - call: {get_order: {id: A-1}}
  - say: I may not look.
tools:
  get_order: {status: 401, text: "Bad token echoed/token+12345, or echoed%2Ftoken%2B12345"}
expect:
  stop_reason: completed
  tools_used: [{name: get_order, status: error}]
  requests:
    3.model.2: {contains: "HTTP 401: Bad token [secret], or [secret]", lacks: "12345"}
