input: {case: translate, parts: [eins, zwei]}
tools:
  draft: [{model: [{say: one}]}, {model: [{say: two}]}]
  final: {model: [{say: Fine}]}
expect:
  requests:
    2.node.translated.2/2.tool.final.1/1.model.1: {contains: two}
