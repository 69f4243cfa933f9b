input: [a, b]
approve: [true]
tools:
  status: [{text: open}, {text: packed}]
  ship: {text: sent}
expect:
  stop_reason: max_iterations
  approvals: [{ship: {box: b}}]
