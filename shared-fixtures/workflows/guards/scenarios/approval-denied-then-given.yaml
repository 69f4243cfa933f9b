# A call that was denied is not counted, and the same call is asked about again.
input: Refund A-1.
approve: [false, true]
model:
  - call: {get_order: {id: A-1}}
  - call: [{refund: {id: A-1, amount: 100}}, {refund: {id: A-1, amount: 5}}]
  - call: {refund: {id: A-1, amount: 100}}
  - say: Refunded.
tools:
  get_order: {json: {total: 105}}
  refund: {text: paid}
expect:
  stop_reason: completed
  approvals: [{refund: {id: A-1, amount: 100}}, {refund: {id: A-1, amount: 100}}]
  tools_used:
    - get_order
    - {name: refund, status: blocked}
    - {name: refund, status: ok}
    - {name: refund, status: ok}
  requests:
    6.model.3: {contains: did not approve}
