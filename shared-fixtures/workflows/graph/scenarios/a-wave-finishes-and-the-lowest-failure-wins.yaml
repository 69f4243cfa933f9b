input: {id: A-1}
tools:
  get_order: {json: {total: 500, items: [{sku: a}, {sku: b}, {sku: c}]}}
  escalate: {text: queued}
  reserve: [{status: 409, delay: 0.05}, {status: 500}]
expect:
  stop_reason: tool_error
  error: node_failed
  tools_used: [get_order, escalate, {name: reserve, status: error}, {name: reserve, status: error}]
