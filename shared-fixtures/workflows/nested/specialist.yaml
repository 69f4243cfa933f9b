twincast: 1
name: specialist
version: 1.0.0
description: Knows the rules.
model: {provider: openai-compatible, name: bottom, base_url: "${SPECIALIST_URL}", api_key: "${SPECIALIST_KEY}"}
env:
  EDITION: {default: "2026"}
prompt: Answer for {{ run.caller }} from the rules.
tools:
  rules:
    description: Read the rules.
    http: {method: GET, url: "${RULES_URL}/rules/${EDITION}"}
