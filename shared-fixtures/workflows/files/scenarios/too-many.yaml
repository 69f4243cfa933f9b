input: Read them.
files: [../pixel.png, ../pixel.png, ../pixel.png, ../pixel.png]
expect: {stop_reason: invalid_input, error: too_many_files}
