twincast: 1
name: fetch
version: 1.0.0
description: Redacts what a service gives.
tools:
  get:
    description: Get a body.
    args: {name: string}
    http: {method: GET, url: "${SERVICE_URL}/{{ name }}"}
graph:
  nodes:
    got: {tool: get, with: {name: "{{ input }}"}}
  output: {got: "{{ got }}"}
guards:
  - {redact: {pattern: 'base64,\S+', replacement: "[data]"}, check: tool_result}
  - {redact: [email, phone, card, kr_rrn], check: tool_result}
