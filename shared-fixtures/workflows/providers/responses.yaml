twincast: 1
name: responses
version: 1.0.0
description: A Responses model with an output schema.
model:
  provider: openai
  name: gpt
  base_url: ${GPT_URL}
  api_key: ${GPT_KEY}
  max_tokens: 64
  extra: {text: {verbosity: low}}
prompt: Count.
output_schema:
  type: object
  properties:
    total: {type: integer, minimum: 1}
  required: [total]
tools:
  look:
    description: Look something up.
    args: {q: string}
    http: {method: GET, url: "${SHOP_URL}/look"}
