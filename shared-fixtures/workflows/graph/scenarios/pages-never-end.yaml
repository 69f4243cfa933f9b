input: {id: A-1}
tools:
  get_order: {json: {}}
  list_notes: {json: {done: 1, next: more}}
expect: {stop_reason: max_iterations, error: repeats}
