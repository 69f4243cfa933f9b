twincast: 1
name: panel
version: 1.0.0
description: Asks several experts at once, within one budget.
input_schema: {type: array, items: {type: string}}
tools:
  expert: {workflow: expert.yaml}
graph:
  nodes:
    opinions: {each: input, tool: expert, with: {input: "{{ item }}"}, concurrency: 8}
  output: {opinions: "{{ opinions }}"}
limits: {tokens: 400, tool_calls: 12}
