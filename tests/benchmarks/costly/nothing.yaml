twincast: 1
name: nothing
version: 1.0.0
graph:
  nodes:
    it: {value: done}
  output: "{{ it }}"
