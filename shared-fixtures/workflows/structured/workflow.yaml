twincast: 1
name: structured
version: 1.0.0
description: Input and output schemas.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
input_schema:
  type: object
  properties:
    order: {type: string, pattern: '^A-\d+$'}
    amount: {type: number, multipleOf: 0.01}
  required: [order]
  additionalProperties: false
output_schema:
  type: object
  properties:
    refund: {type: boolean}
    amount: {type: number}
  required: [refund]
prompt: Decide on {{ input.order }} for {{ input.amount }}.
tools:
  decide_by_rule:
    description: Let the rules decide.
    ends_run: true
    http: {method: GET, url: "${RULES_URL}/decision"}
judge:
  retries: 0
  criteria:
    modest: {schema: {properties: {amount: {maximum: 1.0e+30}}}}
