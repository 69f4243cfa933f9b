input: {id: A-1}
tools:
  get_order: {status: 404, text: No such order}
expect: {stop_reason: tool_error, error: node_failed}
