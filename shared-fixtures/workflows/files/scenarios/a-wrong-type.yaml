input: Read it.
files: [{name: all.zip, data: UEsDBAD/}]
expect: {stop_reason: invalid_input, error: file_type}
