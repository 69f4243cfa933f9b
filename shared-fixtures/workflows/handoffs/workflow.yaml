twincast: 1
name: handoffs
version: 1.0.0
description: An agent that hands its dialogue to agents and to a graph.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
prompt: Greet the user, or hand off.
history: {turns: 5}
tools:
  get_customer:
    description: Look up the customer.
    http: {method: GET, url: "${SHOP_URL}/customer"}
  billing: {workflow: billing.yaml, handoff: true}
  repairs: {workflow: repairs.yaml, handoff: true}
  claims: {workflow: claims.yaml, handoff: true}
guards:
  - {redact: email, check: output}
  - {deny: guarantee, check: output}
