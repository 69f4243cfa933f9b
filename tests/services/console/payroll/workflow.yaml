twincast: 1
name: payroll
version: 1.0.0
tools:
  wages: {workflow: wages.yaml}
graph:
  nodes:
    paid: {tool: wages, with: {input: "{{ input }}"}}
  output: "{{ paid }}"
