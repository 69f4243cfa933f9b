twincast: 1
name: harness
version: 1.0.0
description: Every guard, budget and strategy, also in sub-workflows and graphs.
model:
  provider: openai-compatible
  name: desk
  base_url: ${LLM_URL}
  max_tokens: 100
  extra: {tool_choice: auto}
  price: {input: 1000, output: 4000}
prompt: Help with orders.
history: {turns: 2}
context: {window: 1600, strategy: summarize}
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http: {method: GET, url: "${SHOP_URL}/orders/{{ id }}"}
  refund:
    description: Pay money back.
    args: {id: string, amount: number}
    http: {method: POST, url: "${SHOP_URL}/refunds"}
  send_note:
    description: Send a note.
    args: {to: string, text: string}
    http: {method: POST, url: "${SHOP_URL}/notes"}
  receipt:
    description: Answer with the receipt.
    http: {method: GET, url: "${SHOP_URL}/receipt"}
    ends_run: true
  review: {workflow: review.yaml}
  payouts: {workflow: payouts.yaml}
  side_by_side: {workflow: side-by-side.yaml}
  hurried: {workflow: hurried.yaml}
  trimmed: {workflow: trimmed.yaml}
  catalogue: {workflow: catalogue.yaml}
guards:
  - {deny: '(?:password|비밀번호)', ignore_case: true}
  - {redact: [email, phone, card, kr_rrn]}
  - {redact: {pattern: 'EMP-\d{4}', replacement: '[$& staff]'}, check: output}
  - {tool: send_note, deny: 'https?://', check: tool_args, when: {at: to, const: customer}}
  - {tool: refund, only_after: get_order}
  - {tool: refund, max_calls: 2}
  - {tool: refund, approve: true, when: {at: amount, minimum: 100}}
  - {tool: send_note, approve: true, when: {at: to, const: everyone}}
  - {max_repeats: 2}
judge:
  retries: 0
  criteria:
    decided: {not_matches: Perhaps}
limits: {tokens: 2000, cost: 4}
