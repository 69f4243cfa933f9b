earlier:
  - input: {case: chat, text: Tell me of owls., owner: Kim}
    tools:
      주제: {model: [{say: '{"topic": "owls"}'}]}
      reply: {model: [{say: They hunt at night.}]}
    expect:
      requests:
        2.tool.주제.1/1.model.1:
          contains: [So far it was none., Do whales sleep?, '{"topic":"whales"}', '"temperature":0']
input: {case: chat, text: And bats?}
tools:
  주제: {model: [{say: bats}, {say: '{"topic": "bats"}'}]}
  reply: {model: [{say: So do they}, {say: So do they.}]}
expect:
  final_output: {answer: So do they., state: {topic: bats, rounds: 0, owner: Kim}}
  tools_used: [주제, reply]
  criteria: {reply/sentence: true}
  requests:
    2.tool.주제.1/1.model.1: {contains: So far it was owls., lacks: They hunt at night.}
    3.tool.reply.1/1.model.1:
      contains: [Answer about bats., They hunt at night.]
      headers: {Authorization: null, x-api-key: null}
