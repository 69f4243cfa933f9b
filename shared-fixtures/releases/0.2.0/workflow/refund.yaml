twincast: 1
name: refund
version: 1.0.0
description: Price the returned items, and pay for them.
input_schema:
  type: object
  properties:
    order: {type: string}
    skus: {type: array, items: {type: string}}
  required: [order, skus]
tools:
  get_price:
    description: Read an item's price.
    args: {sku: string}
    http: {url: "${SHOP_URL}/prices/{{ sku }}"}
  list_payments:
    description: List an order's payments, a page at a time.
    args: {order: string, cursor: {type: string, optional: true}}
    http: {url: "${SHOP_URL}/payments"}
  pay:
    description: Pay a refund.
    args: {order: string, amounts: {type: array, items: {type: number}}}
    http:
      method: POST
      url: ${SHOP_URL}/refunds
      body: {order: "{{ order }}", amounts: "{{ amounts }}"}
guards:
  - {tool: pay, approve: true, when: {at: amounts, contains: {minimum: 100}}}
graph:
  concurrency: 2
  nodes:
    prices:
      each: input.skus
      tool: get_price
      with: {sku: "{{ item }}"}
      concurrency: 3
      on_error: {price: 0}
    payments:
      tool: list_payments
      with: {order: "{{ input.order }}", cursor: "{{ last.next }}"}
      repeat: {until: {at: last.done, const: true}, max: 3}
    amounts:
      each: prices
      graph:
        nodes:
          amount: {value: "{{ item.price }}"}
        output: "{{ amount }}"
    state:
      route:
        due:
          all:
            - {at: amounts, minItems: 1}
            - not: {any: [{at: "payments[*].refunded", contains: {const: true}}]}
    paid:
      tool: pay
      with: {order: "{{ input.order }}", amounts: "{{ amounts }}"}
      after: state.due
    nothing: {value: {receipt: null}, after: state.otherwise}
    outcome: {first: [paid, nothing]}
  output: {outcome: "{{ outcome }}"}
