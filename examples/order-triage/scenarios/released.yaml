# No condition holds, so no model is asked.
input: {id: A-1001}
tools:
  get_order:
    json: {total: 40, customer: {verified: true}, items: [{sku: KT-17}]}
  get_stock:
    json: {sku: KT-17, available: 12, shelf: C4}
expect:
  stop_reason: completed
  tools_used: [get_order, get_stock]
  final_output:
    id: A-1001
    action: release
    reason: Nothing is unusual.
    stock: [{sku: KT-17, available: 12}]
