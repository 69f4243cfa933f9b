twincast: 1
name: ledger-desk
version: 0.3.0
model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
prompt: Repeat the entry.
input_schema:
  type: object
  properties:
    amount: {$ref: "#/$defs/amount"}
    parts: {type: array, items: {$ref: "#"}}
    note: {type: string}
    const: {$ref: "#/properties/note"}
    kind: {const: {$ref: "#/data"}}
  $defs:
    amount: {type: integer, maximum: 9223372036854775807}
output_schema: {type: object}
