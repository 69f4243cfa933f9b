input: {case: output, text: "{"}
expect: {stop_reason: invalid_output, error: output_not_json}
