twincast: 1
name: racing
version: 1.0.0
description: Settles several invoices side by side.
input_schema: {type: array, items: {type: string}}
tools:
  settle: {workflow: settle.yaml}
graph:
  nodes:
    all: {each: input, tool: settle, with: {input: "{{ item }}"}, concurrency: 2}
  output: "{{ all }}"
