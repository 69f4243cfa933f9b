# The second look-up fails and `on_error` stands in. The order is large too, but `short` comes first.
input: {id: A-1002}
tools:
  get_order:
    json: {total: 800, customer: {verified: true}, items: [{sku: LP-04}, {sku: BL-60}]}
  get_stock:
    - json: {sku: LP-04, available: 3}
    - {status: 404, text: No such item.}
expect:
  stop_reason: completed
  tools_used: [get_order, get_stock, {name: get_stock, status: error}]
  final_output:
    id: A-1002
    action: hold
    reason: An item is out of stock.
    stock: [{sku: LP-04, available: 3}, {sku: BL-60, available: 0}]
