input: Read it.
files: [{name: empty.txt, text: ""}]
expect: {stop_reason: invalid_input, error: file_empty}
