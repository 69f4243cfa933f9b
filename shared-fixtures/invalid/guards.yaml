twincast: 1
name: guards
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}
prompt: Answer.
tools:
  refund:
    description: Pay money back.
    args: {amount: number}
    http: {method: POST, url: "${SHOP_URL}/refunds"}
guards:
  - {forbid: password} # expect: unknown-kind
  - {tool: refund, approve: true, max_calls: 1} # expect: conflicting-keys
  - {tool: refnd, approve: true} # expect: unknown-tool
  - {tool: refund, approve: false} # expect: invalid-value
  - {approve: true} # expect: missing-key
  - {tool: refund, max_calls: -1} # expect: invalid-value
  - {max_repeats: 0} # expect: invalid-value
  - {tool: refund, only_after: [get_order]} # expect: unknown-tool
  - {tool: refund, only_after: refund} # expect: conflicting-keys
  - {deny: '(unclosed'} # expect: invalid-pattern
  - {deny: '[\w.]+@'} # expect: invalid-pattern
  - {deny: '${WORD}'} # expect: variable-in-frozen
  - {deny: password, check: [inptu]} # expect: invalid-value
  - {deny: password, check: []} # expect: invalid-value
  - {deny: password, tool: refund, check: output} # expect: conflicting-keys
  - {deny: password, when: {at: amount, minimum: 1}} # expect: conflicting-keys
  - {tool: refund, approve: true, when: {at: amont, minimum: 1}} # expect: unknown-path
  - {tool: refund, approve: true, when: {at: amount, minimun: 1}} # expect: invalid-schema
  - {redact: [emial]} # expect: unknown-redactor
  - {redact: {pattern: '\d+-'}} # expect: invalid-pattern
  - {redact: [{patern: x}]} # expect: unknown-key
  - password # expect: unknown-kind
limits:
  tokens: 0 # expect: invalid-value
