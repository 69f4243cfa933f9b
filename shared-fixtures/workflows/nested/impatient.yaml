twincast: 1
name: impatient
version: 1.0.0
description: Has less time than the workflow that it calls.
tools:
  patient:
    workflow: patient.yaml
graph:
  nodes:
    answer: {tool: patient, with: {input: "{{ input }}"}}
  output: "{{ answer }}"
limits: {seconds: 1}
