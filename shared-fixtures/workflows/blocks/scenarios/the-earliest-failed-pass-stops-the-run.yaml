input: {case: translate, parts: [eins, zwei, drei]}
tools:
  draft: [{model: [{say: one, delay: 0.05}]}, {model: [{status: 401}]}]
  final: [{model: [{status: 400}]}]
expect:
  stop_reason: tool_error
  tools_used: [draft, {name: final, status: error}, {name: draft, status: error}]
