input: Look these up.
model:
  - call:
      - get_order: {id: password hunter2}
      - get_order: '{"id": "\u0070assword hunter2"}'
      - get_order: {password hunter2: an unknown key}
      - get_order: {id: A-1}
      - get_order: {id: A-2}
  - call: {refund: {id: A-1, amount: 1}}
  - say: I cannot show them.
tools:
  get_order:
    - json: {notes: [{비밀번호: hunter2}]}
    - {status: 401, text: Wrong password hunter2}
expect:
  stop_reason: completed
  tools_used:
    - {name: get_order, status: blocked}
    - {name: get_order, status: blocked}
    - {name: get_order, status: blocked}
    - {name: get_order, status: blocked}
    - {name: get_order, status: blocked}
    - {name: refund, status: blocked}
  requests:
    2.tool.get_order.1: {target: /orders/A-1}
    4.model.2:
      contains: [its arguments hold text that is not allowed, its result holds text]
      lacks: [비밀번호, Wrong]
