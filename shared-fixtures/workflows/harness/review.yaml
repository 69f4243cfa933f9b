twincast: 1
name: review
version: 1.0.0
description: Reviews a case, under guards and a budget of its own.
model:
  provider: openai-compatible
  name: reviewer
  base_url: ${LLM_URL}
  price: {input: 1000, output: 1000}
prompt: Review the case.
tools:
  search:
    description: Search the archive.
    args: {q: string}
    http: {method: GET, url: "${SHOP_URL}/archive"}
  escalate:
    description: Pass the case on.
    args: {why: string}
    http: {method: POST, url: "${SHOP_URL}/escalations"}
guards:
  - {deny: classified}
  - {redact: {pattern: 'case #\d{1,6}', ignore_case: true}}
  - {tool: escalate, only_after: search}
  - {tool: escalate, max_calls: 1}
  - {max_repeats: 1}
judge:
  model:
    provider: openai-compatible
    name: costly
    base_url: ${LLM_URL}
    price: {input: 100000, output: 0}
  criteria:
    fair: {rubric: The review is fair.}
limits: {tokens: 500}
