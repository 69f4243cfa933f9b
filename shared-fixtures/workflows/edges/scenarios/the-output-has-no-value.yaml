input: {case: none}
expect: {stop_reason: invalid_output, error: no_output}
