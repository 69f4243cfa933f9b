input: {id: A-1}
tools:
  get_order: {json: {items: [{sku: a}, {sku: b}, {sku: c}, {sku: d}, {sku: e}, {sku: f}, {sku: g}]}}
  approve: {text: fine}
  get_stock: {json: 1}
expect: {stop_reason: budget_exceeded, error: tool_calls}
