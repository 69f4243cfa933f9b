twincast: 1
name: address
version: 1.0.0
description: Takes an e-mail address.
input_schema: {type: string, pattern: '^\S+@\S+\.\S+$'}
graph:
  nodes:
    taken: {value: taken}
  output: "{{ taken }}"
limits: {seconds: 20}
