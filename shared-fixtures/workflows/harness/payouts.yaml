twincast: 1
name: payouts
version: 1.0.0
description: Pays each payee.
input_schema:
  type: array
  items:
    type: object
    properties: {to: {type: string}, amount: {type: number}}
tools:
  pay:
    description: Pay one payee.
    args: {to: string, amount: number}
    http: {method: POST, url: "${SHOP_URL}/payments"}
  close_books:
    description: Close the books.
    http: {method: POST, url: "${SHOP_URL}/books"}
graph:
  nodes:
    paid:
      each: input
      tool: pay
      with: {to: "{{ item.to }}", amount: "{{ item.amount }}"}
      concurrency: 8
      on_error: held
    closed: {tool: close_books, after: paid}
  output: "{{ paid }}"
guards:
  - {deny: embargoed, check: input}
  - {deny: offshore, check: [tool_args, tool_result]}
  - {deny: overdrawn, check: output}
  - {redact: {pattern: 'IN\d', replacement: <in>}, check: input}
  - {redact: {pattern: 'ARG\d', replacement: <arg>}, check: tool_args}
  - {redact: {pattern: 'RES\d', replacement: <res>}, check: tool_result}
  - {redact: {pattern: 'OUT\d', replacement: <out>}, check: output}
  - {tool: close_books, only_after: pay}
  - {tool: pay, max_calls: 4}
  - {tool: pay, max_repeats: 1}
  - {tool: pay, approve: true, when: {at: amount, minimum: 100}}
