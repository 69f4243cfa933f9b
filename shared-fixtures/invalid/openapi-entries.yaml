twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
tools:
  missing:
    openapi: {file: openapi/none.yaml}  # expect: unreadable-file
  remote:
    openapi: {file: 'https://example.com/openapi.json'}  # expect: unreadable-file
  misspelt:
    openapi:
      file: openapi/refused.yaml
      base_url: http://10.0.0.5/api  # expect: literal-address
      operations:
        - pign  # expect: unknown-operation
      headers:
        X-Api-Key: hunter2  # expect: literal-credential
        X-Order: '{{ id }}'  # expect: unknown-path
  first:
    openapi: {file: openapi/refused.yaml, base_url: '${API}', operations: [ping]}
  second:  # expect: duplicate-tool
    openapi: {file: openapi/refused.yaml, base_url: '${API}', operations: [ping]}
  empty:
    openapi: {file: openapi/refused.yaml, operations: []}  # expect: invalid-value
