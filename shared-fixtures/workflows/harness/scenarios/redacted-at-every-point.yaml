input: 제 메일은kim@example.com입니다. EMP-1234
model:
  - call:
      - send_note: {to: staff, text: Call 010-1234-5678}
      - get_order: {id: A-1}
      - get_order: {id: A-2}
  - say: Ask EMP-1234 or lee@example.com.
tools:
  send_note: {text: sent}
  get_order:
    - json: {card: 4111111111111111, count: 3, seen: {a@example.com: 1, b@example.com: 2}}
    - {status: 404, text: No order of 900101-1234567}
expect:
  final_output: Ask [$& staff] or [email].
  requests:
    1.model.1: {contains: "제 메일은[email]입니다. EMP-1234"}
    2.tool.send_note.1: {body: {to: staff, text: "Call [phone]"}}
    5.model.2:
      contains:
        - '{"card":"[card]","count":3,"seen":{"[email]":1,"[email] 2":2}}'
        - No order of [kr_rrn]
