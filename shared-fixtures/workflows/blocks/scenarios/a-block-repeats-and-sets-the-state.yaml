input: {case: polish, text: hello}
tools:
  draft_2: [{model: [{say: Hello}]}, {model: [{say: Hello!}]}]
expect:
  final_output: {answer: [Hello!, [Hello, Hello!]], state: {topic: none, rounds: 1}}
  requests:
    2.node.polished.2/1.tool.draft_2.1/1.model.1: {contains: Hellohello}
