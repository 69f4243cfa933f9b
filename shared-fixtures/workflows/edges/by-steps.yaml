twincast: 1
name: by-steps
version: 1.0.0
description: Has two workers at a time share its limits.
input_schema: {type: array}
tools:
  worker: {workflow: worker.yaml}
limits: {iterations: 4, tool_calls: 6}
graph:
  nodes:
    all: {each: input, tool: worker, with: {input: "{{ item }}"}, concurrency: 2}
  output: "{{ all }}"
