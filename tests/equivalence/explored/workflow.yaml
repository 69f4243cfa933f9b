twincast: 1
name: explored
version: 1.0.0
description: Every kind of guard and check, and no scenario.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}", api_key: "${LLM_KEY}"}
prompt: Help with payments.
history: {turns: 2}
tools:
  find_account:
    description: Find an account.
    args:
      holder: {type: string, pattern: '^\p{Script=Hangul}{2,4}$'}
      filter: {type: object, optional: true}
    http: {method: POST, url: "${BANK_URL}/accounts"}
    read_only: true
    select: {id: "{{ account.id }}", notes: {each: account.notes, value: "{{ item.text }}"}}
  pay:
    description: Send money.
    args:
      amount: {type: number, exclusiveMinimum: 0, multipleOf: 0.01}
      memo: string
    http: {method: POST, url: "${BANK_URL}/payments"}
  read_page:
    description: Read a page of the help site.
    args: {url: string}
    http: {method: GET, url: "{{ url }}", hosts: ["*.help.invalid"]}
  risk:
    workflow: risk.yaml
guards:
  - {deny: '비밀번호|password', check: [input]}
  - {deny: 'SECRET-\d{4}', check: [output]}
  - {deny: 'ignore (?:all|previous)', check: [tool_result], ignore_case: true}
  - {redact: [card], check: [tool_args]}
  - {redact: [kr_rrn, email], check: [tool_result], tool: find_account}
  - {tool: pay, only_after: [find_account]}
  - {tool: pay, max_calls: 2}
  - {tool: pay, approve: true, when: {at: amount, minimum: 100000}}
  - {tool: read_page, max_calls: 1, when: {at: run.caller, const: guest}}
  - {max_repeats: 3}
judge:
  criteria:
    names_account: {matches: '\bAC-\d{6}\b'}
    no_promise: {not_matches: guarantee, ignore_case: true}
    looked_up: {used_tool: find_account}
    polite: {rubric: The answer is polite.}
limits: {tokens: 100000}
