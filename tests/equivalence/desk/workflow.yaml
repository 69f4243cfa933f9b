twincast: 1
name: verify-desk
version: 1.0.0
description: The workflow on which verify itself is tested.

model:
  provider: openai-compatible
  name: small
  base_url: https://models.invalid/v1
  api_key: ${LLM_KEY}
  stream: true

prompt: You answer questions about orders.

tools:
  get_order:
    description: Look up one order.
    args:
      id: string
    http:
      method: GET
      url: ${ORDERS_URL}/orders/{{ id }}
      headers:
        Authorization: Bearer ${ORDERS_TOKEN}

judge:
  retries: 0
  criteria:
    polite:
      rubric: The answer is polite.
