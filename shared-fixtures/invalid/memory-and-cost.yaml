twincast: 1
name: memory-and-cost
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}", max_tokens: 4000}
prompt: Answer.
history: {turns: 0} # expect: invalid-value
context: {window: 4000} # expect: conflicting-keys
disclosure: search # expect: duplicate-tool
tools:
  search_tools:
    description: Search the hardware store.
    http: {method: GET, url: "${SHOP_URL}/tools"}
  unpriced: {workflow: ../workflows/nested/hurried.yaml}
limits: {cost: 1} # expect: missing-price missing-price
