twincast: 1
name: patient
version: 1.0.0
description: Has plenty of time.
model: {provider: openai-compatible, name: slow, base_url: "${LLM_URL}"}
prompt: Take your time.
limits: {seconds: 20}
