twincast: 1
name: expert
version: 1.0.0
description: Decides on large claims.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
prompt: You decide on claims.
