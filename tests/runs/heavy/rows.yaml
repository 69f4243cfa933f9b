twincast: 1
name: rows
version: 1.0.0
description: Redacts what a service gives.
tools:
  get:
    description: Get the rows.
    http: {method: GET, url: "${SHOP_URL}/rows"}
graph:
  nodes:
    got: {tool: get}
  output: {got: "{{ got }}"}
guards:
  - {redact: {pattern: 'base64,\S+', replacement: "[data]"}, check: tool_result}
  - {redact: [email, phone, card, kr_rrn], check: tool_result}
