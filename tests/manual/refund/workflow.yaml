twincast: 1
name: refund-check
version: 1.0.0
description: Decide on a refund.
model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
prompt: Say whether this case is refunded.
