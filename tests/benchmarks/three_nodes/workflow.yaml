twincast: 1
name: three-nodes
version: 1.0.0
description: A read, and with the input `three` also a write and a model node beside it.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
tools:
  look_up: {http: {url: "${SHOP_URL}/orders"}}
  store: {http: {method: POST, url: "${SHOP_URL}/notes"}}
graph:
  concurrency: 3
  nodes:
    size: {route: {three: {at: input, const: three}}}
    found: {tool: look_up}
    stored: {tool: store, after: size.three}
    asked: {prompt: Answer., input: "{{ input }}", after: size.three}
  output: ["{{ found }}", "{{ stored }}", "{{ asked }}"]
