twincast: 1
name: recorded
version: 1.0.0
description: Has every kind of tool, for the tests of `record`.

model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: true

env:
  REGION: {optional: true}

prompt: Help {{ run.caller }}. It is {{ run.now }}.

tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http:
      method: GET
      url: ${ORDERS_URL}/orders/{{ id }}
      headers:
        Authorization: Bearer ${ORDERS_TOKEN}
        Region: ${REGION}
  refund:
    description: Refund the order.
    http:
      method: POST
      url: ${ORDERS_URL}/refunds
  fetch:
    description: Read a page of the shop.
    args: {url: string}
    http:
      method: GET
      url: "{{ url }}"
      hosts: [shop.invalid]
  policies:
    description: Search the policy.
    rag: {files: [policy.md]}
  manuals:
    description: Search the manuals.
    rag:
      qdrant:
        url: ${QDRANT_URL}
        collection: manuals
        embedder: {name: small, base_url: "${EMBEDDER_URL}"}
  official:
    mcp:
      url: ${MCP_URL}
      tools: [headers]
  review:
    workflow: review.yaml

guards:
  - {tool: refund, approve: true}

judge:
  retries: 1
  criteria:
    polite: {rubric: The answer is polite.}
