input: {language: German, part_size: 20, text: "The cat is black.\n\nThe house is old."}
tools:
  draft: [{model: [{say: Die Katze ist schwarz.}]}, {model: [{status: 401}]}]
  review: [{model: [{say: It is right.}]}]
  final: [{model: [{say: Die Katze ist schwarz.}]}]
expect:
  stop_reason: tool_error
  tools_used: [parts, draft, review, final, {name: draft, status: error}]
