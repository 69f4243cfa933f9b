twincast: 1
name: messages-stream
version: 1.0.0
description: A streamed Messages model with an output schema.
model:
  provider: anthropic
  name: claude
  base_url: ${CLAUDE_URL}
  api_key: ${CLAUDE_KEY}
  stream: true
  temperature: 0
  max_tokens: 64
  extra: {output_config: {effort: low}, tool_choice: {type: auto}}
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
