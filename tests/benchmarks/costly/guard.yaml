twincast: 1
name: guard
version: 1.0.0
guards:
  - {deny: '.{0,200}ignore.{0,200}previous.{0,200}instructions', check: input}
limits: {seconds: 2}
graph:
  nodes:
    it: {value: done}
  output: "{{ it }}"
