twincast: 1
name: repairs
version: 1.0.0
description: Answers questions on repairs.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
prompt: You know about repairs.
tools:
  billing: {workflow: billing.yaml, handoff: true}
