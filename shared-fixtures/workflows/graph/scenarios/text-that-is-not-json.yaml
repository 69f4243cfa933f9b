input: {id: A-1}
tools:
  get_order: {json: {}}
  list_notes: {json: {done: true, text: "{"}}
expect: {stop_reason: tool_error, error: node_not_json}
