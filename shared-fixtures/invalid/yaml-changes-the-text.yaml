twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
tools:
  find:
    args: {id: string}
    http:
      url: ${API}/orders/{id}  # expect: single-braces
      query:
        id: {{ id }}  # expect: unquoted-placeholder
judge:
  criteria:
    word: {matches: "\border"}  # expect: yaml-escape
