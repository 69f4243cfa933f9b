input: Where is A-1?
env: {TRACE: null}
model:
  - call: {get_order: {id: A-1}}
  - say: It shipped.
tools:
  get_order:
    json:
      status: shipped
      internal: hidden
      customer: {이름: 민수}
      odd key: null
      items: [{sku: x}, {}, {sku: 7}]
expect:
  stop_reason: completed
  final_output: It shipped.
  requests:
    2.tool.get_order.1:
      target: /orders/A-1?region=eu%20west
      headers: {x-api-version: "2022-11-28"}
    3.model.2:
      contains: '{\"lines\":[\"0: x\",\"1: \",\"2: 7\"],\"odd\":null,\"owner\":\"민수\",\"skus\":[\"x\",7],\"status\":\"shipped\"}'
      lacks: hidden
