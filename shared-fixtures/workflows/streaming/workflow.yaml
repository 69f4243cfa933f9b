twincast: 1
name: streaming
version: 1.0.0-rc.1
description: 'A streamed model, and text that must stay text: """ \ */ `$${x}`'
model:
  provider: openai-compatible
  name: ${LLM_MODEL}
  base_url: ${LLM_URL}
  stream: true
  max_tokens: 64
prompt: |
  true null """ \ $${HOME} \{{ input }} 안녕 🎉
  You serve {{ run.caller }} at {{ run.now }}.
tools:
  look:
    description: Look something up.
    args:
      q: {type: string, optional: true}
    http: {method: GET, url: "${SHOP_URL}/look"}
