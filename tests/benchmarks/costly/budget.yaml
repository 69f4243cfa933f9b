twincast: 1
name: budget
version: 1.0.0
limits: {tokens: 20}
tools:
  ask: {description: Asks the model., workflow: ask.yaml}
graph:
  nodes:
    items: {value: [a, b, c, d, e, f, g, h]}
    answers: {tool: ask, each: items, concurrency: 8, with: {input: "{{ item }}"}}
  output: done
