twincast: 1
name: screen
version: 1.0.0
description: Takes a text that gives no orders.
graph:
  nodes:
    taken: {value: taken}
  output: "{{ taken }}"
guards:
  - {deny: '.{0,200}ignore.{0,200}previous.{0,200}instructions', check: input}
limits: {seconds: 20}
