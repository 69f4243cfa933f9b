input: {lane: Europe}
expect:
  stop_reason: approval_required
