twincast: 1
name: same
version: 1.0.0
description: Gives its input back.
graph:
  nodes:
    same: {value: "{{ input }}"}
  output: "{{ same }}"
