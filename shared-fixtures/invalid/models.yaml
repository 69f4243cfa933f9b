twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
  extra:
    messages: []  # expect: reserved-key
    user: "{{ run.caller }}"  # expect: unknown-path
prompt: prompt.md  # expect: prompt-is-path
judge:
  model:
    provider: openai-compatable  # expect: unknown-provider
  criteria:
    polite: {rubric: Is polite.}
    both: {matches: a, rubric: Is brief.}  # expect: conflicting-keys
    open: {matches: "(a"}  # expect: invalid-pattern
