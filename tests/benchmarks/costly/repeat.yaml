twincast: 1
name: repeat
version: 1.0.0
limits: {seconds: 1}
tools:
  idle: {description: Does nothing., workflow: nothing.yaml}
graph:
  nodes:
    again:
      tool: idle
      with: {input: "{{ input }}"}
      repeat: {until: {at: last, const: never}, max: 60000}
  output: done
