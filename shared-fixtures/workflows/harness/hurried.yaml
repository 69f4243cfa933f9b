twincast: 1
name: hurried
version: 1.0.0
description: Has less time than a person may take.
tools:
  pay:
    description: Pay.
    http: {method: POST, url: "${SHOP_URL}/payments"}
graph:
  nodes:
    paid: {tool: pay}
  output: "{{ paid }}"
guards:
  - {tool: pay, approve: true}
limits: {seconds: 3}
