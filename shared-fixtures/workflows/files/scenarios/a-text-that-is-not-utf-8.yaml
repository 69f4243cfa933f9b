input: Read it.
files: [{name: old.txt, data: x9Gx2w==}]
expect: {stop_reason: invalid_input, error: file_not_utf8}
