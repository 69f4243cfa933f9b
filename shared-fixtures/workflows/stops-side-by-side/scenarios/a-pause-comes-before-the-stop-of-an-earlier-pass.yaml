input: [a, b]
tools:
  status: [{text: open}, {text: packed}]
expect:
  stop_reason: approval_required
