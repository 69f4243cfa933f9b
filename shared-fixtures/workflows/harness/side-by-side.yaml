twincast: 1
name: side-by-side
version: 1.0.0
description: Runs several payouts at once.
input_schema: {type: array}
tools:
  payouts: {workflow: payouts.yaml}
graph:
  nodes:
    all: {each: input, tool: payouts, with: {input: "{{ item }}"}, concurrency: 2}
  output: "{{ all }}"
