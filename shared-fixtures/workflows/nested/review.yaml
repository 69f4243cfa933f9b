twincast: 1
name: review
version: 1.0.0
description: Reviews a case.
model: {provider: openai-compatible, name: middle, base_url: "${LLM_URL}"}
prompt: Review the case.
tools:
  panel:
    workflow: panel.yaml
judge:
  retries: 0
  criteria:
    decided: {matches: "yes|no"}
