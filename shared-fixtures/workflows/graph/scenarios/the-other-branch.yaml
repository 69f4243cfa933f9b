input: {id: A-1}
tools:
  get_order: {json: {total: 99.5, items: [{sku: a}, {sku: b}, {sku: c}]}}
  approve: {text: fine}
  get_stock: [{json: 1, delay: 0.05}, {status: 404}, {json: 3}]
expect:
  stop_reason: completed
  final_output: {decision: "approved A-1: fine", port: otherwise, stock: [1, unknown 1, 3]}
  requests:
    5.tool.get_stock.3: {target: "/stock/c?position=2"}
