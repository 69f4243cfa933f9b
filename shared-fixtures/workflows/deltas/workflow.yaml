twincast: 1
name: deltas
version: 1.0.0
description: An answer that is shown while it is written, and withdrawn when it does not stand.
model:
  provider: openai-compatible
  name: chat
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: true
prompt: Answer.
tools:
  order:
    description: Place an order.
    http: {method: POST, url: "${SHOP_URL}/orders"}
  guarded: {workflow: guarded.yaml, handoff: true}
  routed: {workflow: routed.yaml, handoff: true}
guards:
  - {tool: order, approve: true}
judge:
  retries: 1
  criteria:
    polite: {rubric: The answer is polite.}
