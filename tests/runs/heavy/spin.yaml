twincast: 1
name: spin
version: 1.0.0
description: Goes round for a very long time, with no effect.
tools:
  same: {workflow: same.yaml}
graph:
  nodes:
    rounds:
      tool: same
      with: {input: "{{ input }}"}
      repeat: {until: {at: last, const: enough}, max: 100000000}
  output: "{{ input }}"
