twincast: 1
name: deadline
version: 1.0.0
description: Runs that use up their time. No scenario here depends on being quick.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
prompt: Answer.
limits: {seconds: 1}
