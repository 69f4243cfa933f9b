twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
  price: {input: 1, output: 1}
  fallback:
    - {provider: openai, name: gpt, api_key: "${OPENAI_KEY}"}
    - {provider: anthropik, name: claude}  # expect: unknown-provider
    - {provider: anthropic, name: claude}  # expect: missing-key
    - granite-small  # expect: wrong-type
    - provider: openai
      name: gpt
      api_key: hunter2  # expect: literal-credential
      fallback: [{provider: openai}]  # expect: conflicting-keys
prompt: Help.
judge:
  model:
    provider: openai-compatible
    name: granite
    base_url: ${LLM_URL}
    fallback: {provider: openai}  # expect: wrong-type
  criteria:
    polite: {rubric: Is polite.}
limits:
  cost: 1  # expect: missing-price
