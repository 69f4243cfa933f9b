twincast: 1
name: spin-briefly
version: 1.0.0
description: Spins within a time limit.
tools:
  spin: {workflow: spin.yaml}
graph:
  nodes:
    spun: {tool: spin, with: {input: "{{ input }}"}}
  output: "{{ spun }}"
limits: {seconds: 0.1}
