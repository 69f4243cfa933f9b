input: {case: polish, text: hello}
tools:
  draft_2: {model: [{say: Hello}]}
expect: {stop_reason: max_iterations, error: repeats}
