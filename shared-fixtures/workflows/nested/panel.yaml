twincast: 1
name: panel
version: 1.0.0
description: Asks the specialist each question.
input_schema: {type: array, items: {type: string}}
output_schema: {type: array}
tools:
  specialist:
    workflow: specialist.yaml
graph:
  nodes:
    opinions: {each: input, tool: specialist, with: {input: "{{ item }}"}, concurrency: 4}
  output: "{{ opinions }}"
limits: {iterations: 3}
