twincast: 1
name: nested
version: 1.0.0
description: Sub-workflows three deep, one of them a graph and one used twice.
model: {provider: openai-compatible, name: top, base_url: "${LLM_URL}"}
prompt: Delegate.
tools:
  review:
    workflow: review.yaml
  second_opinion:
    description: Ask the specialist directly.
    workflow: ./specialist.yaml
  hurried:
    workflow: hurried.yaml
  impatient:
    workflow: impatient.yaml
limits: {tool_calls: 6}
