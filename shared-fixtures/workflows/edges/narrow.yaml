twincast: 1
name: narrow
version: 1.0.0
description: Has room for a question of 15 tokens.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}", max_tokens: 236}
prompt: Go.
context: {window: 256}
