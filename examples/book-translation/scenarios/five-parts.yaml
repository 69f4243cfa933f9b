# Four parts are translated at once, and the fifth after them. The first is the slowest.
input:
  language: German
  part_size: 24
  text: |
    The cat is black.

    The house is old.

    The water is cold.

    The bread is fresh.

    The night is long.
tools:
  draft: {model: [{say: Ein Entwurf.}]}
  review: {model: [{say: It is too short.}]}
  final:
    - model: [{say: Die Katze ist schwarz., delay: 0.1}]
    - model: [{say: Das Haus ist alt.}]
    - model: [{say: Das Wasser ist kalt.}]
    - model: [{say: Das Brot ist frisch.}]
    - model: [{say: Die Nacht ist lang.}]
expect:
  final_output: |-
    Die Katze ist schwarz.

    Das Haus ist alt.

    Das Wasser ist kalt.

    Das Brot ist frisch.

    Die Nacht ist lang.
  requests:
    7.node.translated.5/3.tool.final.1/1.model.1:
      contains: [The night is long., It is too short., Ein Entwurf.]
