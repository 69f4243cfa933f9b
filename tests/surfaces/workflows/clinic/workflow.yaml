twincast: 1
name: clinic
version: 1.0.0
env:
  TOKEN: {secret: true, description: Token for the ward}
tools:
  ward:
    mcp:
      command: [sh, -c, 'node "$SERVER" legacy; echo ended']
      env:
        SERVER: ${SERVER}
        EVENTS: ${EVENTS}
        TOKEN: ${TOKEN}
      tools: [about, hang]
  consult:
    workflow: consult.yaml
graph:
  nodes:
    wish: {route: {wait: {at: input, const: wait}, consult: {at: input, const: consult}}}
    waited: {tool: hang, after: wish.wait}
    consulted: {tool: consult, with: {input: "{{ input }}"}, after: wish.consult}
    facts: {tool: about, after: wish.otherwise}
    told: {value: "process {{ facts.pid }}"}
    answer: {first: [waited, consulted, told]}
  output: "{{ answer }}"
