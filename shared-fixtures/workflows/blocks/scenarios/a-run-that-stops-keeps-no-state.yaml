earlier:
  - input: {case: chat, text: Tell me of owls.}
    tools:
      주제: {model: [{say: '{"topic": "owls"}'}]}
      reply: {model: [{status: 400}]}
    expect: {stop_reason: tool_error, error: node_failed}
input: {case: translate, parts: []}
expect:
  final_output: {answer: "", state: {topic: none, rounds: 0}}
