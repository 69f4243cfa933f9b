twincast: 1
name: graph
version: 1.0.0
description: Every kind of node, written out of execution order.
input_schema:
  type: object
  properties:
    id: {type: string}
  required: [id]
tools:
  get_order:
    args: {id: string}
    http: {method: GET, url: "${SHOP_URL}/orders/{{ id }}"}
  get_stock:
    args: {sku: string, position: integer}
    http: {method: GET, url: "${SHOP_URL}/stock/{{ sku }}"}
  reserve:
    args: {sku: string}
    http: {method: POST, url: "${SHOP_URL}/reservations"}
  list_notes:
    args:
      cursor: {type: string, optional: true}
    http: {method: GET, url: "${SHOP_URL}/notes"}
  escalate:
    args: {id: string, desk: string}
    http: {method: POST, url: "${SHOP_URL}/escalations"}
  approve:
    args: {id: string}
    http: {method: POST, url: "${SHOP_URL}/approvals"}
graph:
  nodes:
    answer: {first: [review, auto]}
    order: {tool: get_order, with: {id: "{{ input.id }}"}}
    size:
      route:
        empty: {not: {at: order.items, minItems: 1}}
        large:
          any:
            - {at: order.total, minimum: 100}
            - all: [{at: order.flag}, {at: order.note, pattern: 긴급}]
    review: {tool: escalate, with: {id: "{{ input.id }}", desk: 0042}, after: size.large}
    approval: {tool: approve, with: {id: "{{ input.id }}"}, after: size.otherwise, on_error: null}
    auto: {value: "approved {{ input.id }}: {{ approval }}"}
    stock:
      each: order.items
      tool: get_stock
      with: {sku: "{{ item.sku }}", position: "{{ index }}"}
      concurrency: 2
      on_error: "unknown {{ index }}"
      after: auto
    held: {each: order.items, tool: reserve, with: {sku: "{{ item.sku }}"}, concurrency: 2, after: review}
    pages:
      tool: list_notes
      with: {cursor: "{{ last.next }}"}
      repeat: {until: {at: last.done, const: true}, max: 3}
      after: size.empty
    notes: {each: pages, value: "{{ item.text | parse }}"}
  output: {decision: "{{ answer }}", port: "{{ size }}", stock: "{{ stock }}", notes: "{{ notes }}"}
limits: {tool_calls: 8}
