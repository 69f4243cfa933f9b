twincast: 1
name: hurried
version: 1.0.0
description: Has little time.
model: {provider: openai-compatible, name: quick, base_url: "${LLM_URL}"}
prompt: Be quick.
limits: {seconds: 1}
