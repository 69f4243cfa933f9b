input: Where is order 0012? 주문
model:
  - call: {get_order: {id: "0012"}}
  - say: Order 0012 has shipped. 감사합니다 🙂
judge:
  - {polite: 0.9}
tools:
  get_order:
    json: {status: shipped, since: 2026-01-02, token: "${ORDERS_TOKEN}"}
    before:
      - status: 503
expect:
  stop_reason: completed
  tools_used: [get_order]
  criteria: {polite: true}
  final_output: Order 0012 has shipped. 감사합니다 🙂
  requests:
    2.tool.get_order.1:
      target: /orders/0012
      headers: {Authorization: "Bearer ${ORDERS_TOKEN}"}
      attempts: 2
    3.model.2:
      contains: '"since":"2026-01-02"'
      lacks: ${ORDERS_TOKEN}
