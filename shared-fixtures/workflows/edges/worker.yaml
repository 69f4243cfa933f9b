twincast: 1
name: worker
version: 1.0.0
description: Reads, and answers.
model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
  price: {input: 1000000, output: 0}
prompt: Go.
tools:
  read:
    description: Read.
    http: {method: GET, url: "${SHOP_URL}/read"}
