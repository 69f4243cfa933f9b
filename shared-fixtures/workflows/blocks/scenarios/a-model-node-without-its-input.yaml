input: {case: chat}
expect: {stop_reason: tool_error, error: no_input}
