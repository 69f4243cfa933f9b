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
    http: {url: "${API}/a"}
  find:  # expect: duplicate-key
    http: {url: "${API}/b"}
