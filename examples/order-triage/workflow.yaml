twincast: 1
name: order-triage
version: 1.0.0
description: Decides whether a new order is released or held for a person to look at.

env:
  SHOP_URL: {description: The address of the shop's API}

input_schema:
  type: object
  properties:
    id: {type: string, description: The order's id}
  required: [id]

tools:
  get_order:
    args: {id: string}
    http: {method: GET, url: "${SHOP_URL}/orders/{{ id }}"}
  get_stock:
    args: {sku: string}
    http: {method: GET, url: "${SHOP_URL}/stock/{{ sku }}"}
    select: {sku: "{{ sku }}", available: "{{ available }}"}
  list_notes:
    args:
      id: string
      cursor: {type: string, optional: true}
    http: {method: GET, url: "${SHOP_URL}/orders/{{ id }}/notes"}
  review:
    workflow: review.yaml

graph:
  nodes:
    order: {tool: get_order, with: {id: "{{ input.id }}"}}

    # One call for each item, four at a time. A failed look-up counts as none in stock.
    stock:
      each: order.items
      tool: get_stock
      with: {sku: "{{ item.sku }}"}
      concurrency: 4
      on_error: {sku: "{{ item.sku }}", available: 0}

    # The first condition that holds picks the port. With none, it is `otherwise`.
    triage:
      route:
        short: {at: "stock[*].available", contains: {const: 0}}
        risky:
          any:
            - {at: order.total, minimum: 500}
            - {at: order.customer.verified, const: false}

    backorder:
      value: {action: hold, reason: An item is out of stock.}
      after: triage.short

    # Only a risky order costs a model call. Its notes are fetched page by page.
    notes:
      tool: list_notes
      with: {id: "{{ input.id }}", cursor: "{{ last.next }}"}
      repeat: {until: {not: {at: last.next, type: string}}, max: 5}
      after: triage.risky
    reviewed:
      tool: review
      with:
        input: {total: "{{ order.total }}", notes: "{{ notes[*].text }}"}

    released:
      value: {action: release, reason: Nothing is unusual.}
      after: triage.otherwise

    decision: {first: [backorder, reviewed, released]}

  output:
    id: "{{ input.id }}"
    action: "{{ decision.action }}"
    reason: "{{ decision.reason }}"
    stock: "{{ stock }}"

limits: {tool_calls: 60, seconds: 120}
