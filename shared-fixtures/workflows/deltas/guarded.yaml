twincast: 1
name: guarded
version: 1.0.0
description: An agent whose text a guard must read first.
model: {provider: openai-compatible, name: chat, base_url: "${LLM_URL}", stream: true}
prompt: Answer.
guards:
  - {redact: email, check: output}
