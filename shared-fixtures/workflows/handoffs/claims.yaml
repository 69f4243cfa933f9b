twincast: 1
name: claims
version: 1.0.0
description: Takes a claim.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
input_schema: {type: object, properties: {amount: {type: number}}, required: [amount]}
tools:
  expert: {workflow: expert.yaml, handoff: true}
graph:
  concurrency: 2
  nodes:
    size: {route: {large: {at: input.amount, minimum: 100}}}
    escalate: {tool: expert, with: {input: "Decide on {{ input.amount }}."}, after: size.large}
    accept: {prompt: Accept the claim., input: "{{ input }}", history: true}
  output: "{{ accept }}"
