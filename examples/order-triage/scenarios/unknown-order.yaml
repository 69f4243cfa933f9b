# A node with no `on_error` stops the run when its call fails.
input: {id: A-9999}
tools:
  get_order: {status: 404, text: No such order.}
expect:
  stop_reason: tool_error
  error: node_failed
  tools_used: [{name: get_order, status: error}]
