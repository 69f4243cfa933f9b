earlier:
  - input: {case: chat, text: Tell me of owls.}
    tools:
      주제: {model: [{say: '{"topic": "owls"}'}]}
      reply: {model: [{say: They hunt at night.}]}
  - input: {case: chat, text: And bats?}
    tools:
      주제: {model: [{say: '{"topic": "bats"}'}]}
      reply: {model: [{say: So do they.}]}
input: {case: translate, parts: []}
expect:
  final_output: {answer: "", state: {topic: bats, rounds: 0}}
