input: {order: "A-1\n", y: 1, x: 2}
expect: {stop_reason: invalid_input, error: input_schema}
