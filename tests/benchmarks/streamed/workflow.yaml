# It has a key, so that each delta is searched for a secret, as it is for most users.
twincast: 1
name: streamed
version: 1.0.0
model:
  provider: openai-compatible
  name: instant
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: true
prompt: Answer at length.
