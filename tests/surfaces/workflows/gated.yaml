twincast: 1
name: gated-desk
version: 1.0.0
description: Says two things, each once a person has agreed.
tools:
  say:
    workflow: echo.yaml
guards:
  - {tool: say, approve: true}
graph:
  nodes:
    one: {tool: say, with: {input: "{{ input }}"}, on_error: denied}
    two: {tool: say, with: {input: "after {{ one }}"}, on_error: denied}
  output: "{{ one }}, {{ two }}"
