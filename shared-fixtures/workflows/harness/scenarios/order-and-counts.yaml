input: Refund it all.
model:
  - call: [{get_order: {id: A-1}}, {refund: {id: A-1, amount: 1}}]
  - call:
      - refund: {id: A-1, amount: 1}
      - refund: {id: A-1, amount: many}
      - refund: {id: A-1, amount: 99.5}
      - refund: {id: A-1, amount: 500}
  - call: [{get_order: '{ "id" : "A-1" }'}, {get_order: {id: A-1}}, {get_order: {id: A-2}}]
  - say: Two refunds were made.
tools:
  get_order: {json: {total: 700}}
  refund: [{text: paid}, {status: 500}]
expect:
  approvals: []
  tools_used:
    - {name: get_order, status: ok}
    - {name: refund, status: blocked}
    - {name: refund, status: ok}
    - {name: refund, status: invalid}
    - {name: refund, status: error}
    - {name: refund, status: blocked}
    - {name: get_order, status: ok}
    - {name: get_order, status: blocked}
    - {name: get_order, status: ok}
  requests:
    3.model.2: {contains: get_order must have succeeded}
    9.model.4: {contains: [its limit of calls (2), made too often]}
