twincast: 1
name: billing
version: 1.0.0
description: Answers questions on invoices.
model: {provider: anthropic, name: large, base_url: "${OTHER_URL}"}
prompt: You know about invoices.
tools:
  front_desk: {workflow: workflow.yaml, handoff: true}
  repairs: {workflow: repairs.yaml, handoff: true}
guards:
  - {redact: card, check: input}
  - {deny: password, check: input}
