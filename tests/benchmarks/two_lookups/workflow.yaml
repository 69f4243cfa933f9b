# The scripts in ../contenders do the same work in other ways. Change them together.
twincast: 1
name: two-lookups
version: 1.0.0
model:
  provider: openai-compatible
  name: instant
  base_url: ${LLM_URL}
  stream: false
prompt: Answer questions about orders.
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http:
      method: GET
      url: ${ORDERS_URL}/orders/{{ id }}
      headers:
        Authorization: Bearer ${ORDERS_TOKEN}
