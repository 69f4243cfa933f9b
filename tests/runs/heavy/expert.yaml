twincast: 1
name: expert
version: 1.0.0
description: Gives an opinion.
model: {provider: openai-compatible, name: expert, base_url: "${LLM_URL}"}
prompt: Judge.
tools:
  pay:
    description: Pay.
    http: {method: POST, url: "${SHOP_URL}/payments"}
guards:
  - {tool: pay, approve: true}
