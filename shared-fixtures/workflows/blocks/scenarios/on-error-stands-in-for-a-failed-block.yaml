input: {case: polish, text: hello}
tools:
  draft_2: [{model: [{say: Hello}]}, {model: [{status: 400}]}]
expect:
  final_output: {answer: [gave up], state: {topic: none, rounds: 0}}
