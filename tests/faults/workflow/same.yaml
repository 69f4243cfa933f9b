twincast: 1
name: same
version: 1.0.0
description: Gives its input back.
input_schema: {type: integer}
output_schema: {type: integer}
graph:
  nodes:
    same: {value: "{{ input }}"}
  output: "{{ same }}"
