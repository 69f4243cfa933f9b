input: {case: block, text: "{"}
expect: {stop_reason: tool_error, error: node_not_json}
