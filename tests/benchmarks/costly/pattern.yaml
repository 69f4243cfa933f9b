twincast: 1
name: pattern
version: 1.0.0
input_schema:
  type: object
  properties:
    email: {type: string, pattern: '^\S+@\S+\.\S+$'}
limits: {seconds: 2}
graph:
  nodes:
    it: {value: done}
  output: "{{ it }}"
