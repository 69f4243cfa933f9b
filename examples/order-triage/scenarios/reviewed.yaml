# An unverified customer: both pages of notes go to the sub-workflow's model.
input: {id: A-1003}
tools:
  get_order:
    json: {total: 90, customer: {verified: false}, items: [{sku: WB-22}]}
  get_stock:
    json: {sku: WB-22, available: 5}
  list_notes:
    - json: {text: Gift wrap, next: page-2}
    - json: {text: The card was declined twice, next: null}
  review:
    model:
      - say: '{"action": "hold", "reason": "The card was declined twice."}'
expect:
  stop_reason: completed
  tools_used: [get_order, get_stock, list_notes, list_notes, review]
  final_output:
    id: A-1003
    action: hold
    reason: The card was declined twice.
    stock: [{sku: WB-22, available: 5}]
  requests:
    4.tool.list_notes.2: {target: "/orders/A-1003/notes?cursor=page-2"}
