# What the docs' fragments of a workflow are merged into. A fragment's top-level key replaces the
# one here. The tools are those that fragments and scenarios name without defining them.
twincast: 1
name: support-desk
version: 1.2.0
description: Answers questions about orders.
model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
prompt: Answer questions about orders.
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http:
      url: ${ORDERS_URL}/orders/{{ id }}
      query: {region: "${REGION}"}
      headers: {Authorization: "Bearer ${ORDERS_TOKEN}", X-Trace: "${TRACE_ID}"}
  refund:
    description: Pay money back.
    args: {id: string, amount: number}
    http: {method: POST, url: "${ORDERS_URL}/refunds"}
  get_stock:
    description: Count an item's stock.
    args: {sku: string}
    http: {url: "${ORDERS_URL}/stock/{{ sku }}"}
  list_notes:
    description: Read a page of notes.
    args: {cursor: {type: string, optional: true}}
    http: {url: "${ORDERS_URL}/notes"}
  manuals:
    description: Search the manuals.
    rag:
      qdrant:
        url: ${QDRANT_URL}
        collection: manuals
        embedder: {name: small, base_url: "${EMBEDDER_URL}"}
  refund_check: {workflow: refund}
  review: {workflow: refund}
judge:
  criteria:
    names_order: {matches: 'A-\d+'}
    polite: {rubric: The answer is polite.}
