twincast: 1
name: returns-desk
version: 1.0.0
description: Answers questions about returns, and pays refunds.
package: {license: MIT, authors: [The twincast project], engine: dependency}
model:
  provider: openai-compatible
  name: clerk
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  temperature: 0
  stream: true
  price: {input: 3, output: 15, cached_input: 0.3}
  fallback:
    - provider: anthropic
      name: stand-in
      base_url: ${JUDGE_URL}
      api_key: ${JUDGE_KEY}
      price: {input: 1, output: 5}
prompt: {file: prompt.md}
input_schema:
  type: object
  properties:
    question: {type: string}
    priority: {type: integer, minimum: 1, maximum: 3}
  required: [question]
  additionalProperties: false
env:
  SHOP_TOKEN: {secret: true, scope: caller, description: The caller's token for the shop}
  REGION: {default: eu}
  TRACE_ID: {optional: true}
files: {accept: [image/*, .csv], max: 2}
history: {turns: 5}
context: {window: 32000, strategy: trim}
report:
  columns: [reason, {field: count, label: Cases, kind: quantity, total: sum}]
  category: Returns
tools:
  get_order:
    description: Look up one order.
    args: {id: string, full: {type: boolean, optional: true}}
    http:
      url: ${SHOP_URL}/orders/{{ id }}
      query: {region: "${REGION}", full: "{{ full }}"}
      headers: {Authorization: "Bearer ${SHOP_TOKEN}", X-Trace: "${TRACE_ID}"}
    select:
      note: "{{ note }}"
      skus: {each: lines, value: "{{ item.sku }}"}
  hand_over:
    description: Hand the request to a person.
    args: {reason: string}
    ends_run: true
    http:
      method: POST
      url: ${SHOP_URL}/handovers
      form: {reason: "{{ reason }}"}
      auth: {basic: {user: returns-desk, password: "${SHOP_PASSWORD}"}}
  cases:
    openapi:
      file: cases.yaml
      base_url: ${CASES_URL}
      auth:
        oauth2:
          token_url: ${ISSUER_URL}/token
          client_id: returns-desk
          client_secret: ${CLIENT_SECRET}
          scope: cases
  policy:
    description: Search the returns policy.
    rag: {files: [policy.md], top_k: 2}
  refund: {workflow: refund.yaml}
  research: {workflow: research.yaml}
  complaints: {workflow: complaints.yaml, handoff: true}
  page:
    render: {template: page.html, limits: {rows: 100}}
guards:
  - {deny: password, check: [input, output], ignore_case: true}
  - redact: [email, phone, card, kr_rrn, {pattern: 'EMP-\d{4}', replacement: '[staff]'}]
    check: tool_result
  - {tool: refund, only_after: get_order}
  - {tool: open_case, max_calls: 1}
  - {max_repeats: 1}
  - {tool: hand_over, approve: true}
judge:
  model:
    provider: anthropic
    name: judge
    base_url: ${JUDGE_URL}
    api_key: ${JUDGE_KEY}
    price: {input: 1, output: 5}
  threshold: 0.6
  retries: 1
  criteria:
    whole_sentence: {matches: '\.$'}
    no_guess: {not_matches: probably, ignore_case: true}
    looked_up: {used_tool: get_order, required: false}
    grounded: {cites: policy, required: false}
    polite: {rubric: The answer is polite and brief., weight: 2}
limits: {iterations: 6, tool_calls: 20, seconds: 120, tokens: 50000, cost: 1}
