twincast: 1
name: count
version: 1.0.0
description: Calls a tool for each of a list's items.
input_schema: {type: array}
output_schema: {type: array}
tools:
  same: {workflow: same.yaml}
graph:
  nodes:
    all: {each: input, tool: same, with: {input: "{{ item }}"}}
  output: "{{ all }}"
