input: {case: translate, parts: [eins, "", drei, vier]}
nodes:
  translated:
    - tools:
        draft: {model: [{say: one, delay: 0.05}]}
        final: {model: [{say: One}]}
    - {}
    - tools:
        draft: {model: [{say: three, delay: 0.05}]}
        final: {model: [{say: Three}]}
    - tools:
        draft: {model: [{say: four}]}
        final: {model: [{say: Four}]}
expect:
  final_output: {answer: One / Three / Four, state: {topic: none, rounds: 0}}
  tools_used: [draft, final, draft, final, draft, final]
  requests:
    3.node.translated.3/1.tool.draft.1/1.model.1: {contains: [Translate part 2 of 4., drei]}
