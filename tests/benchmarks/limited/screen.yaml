twincast: 1
name: screen
version: 1.0.0
description: Takes an address that gives no orders.
input_schema: {type: string, not: {pattern: '^\S+@\S+\.\S+$'}}
graph:
  nodes:
    taken: {value: taken}
  output: "{{ taken }}"
guards:
  - {deny: '.{0,200}ignore.{0,200}previous.{0,200}instructions', check: input}
  - {deny: '(\w{3,40}) \1 \1 \1!', check: input}
