# A call that was denied does not count towards max_calls.
input: Refund A-1 and pay Lee.
approve: [false, true]
model:
  - call: {get_order: {id: A-1}}
  - call: [{refund: {id: A-1, amount: 100}}, {refund: {id: A-1, amount: 5}}]
  - call:
      - refund: {id: A-1, amount: 6}
      - payouts: {input: [{to: Kim, amount: 1}, {to: Lee, amount: 100}]}
  - say: Done.
tools:
  get_order: {json: {total: 105}}
  refund: {text: paid}
  payouts:
    tools:
      pay: {text: paid}
      close_books: {text: closed}
expect:
  stop_reason: completed
  approvals: [{refund: {id: A-1, amount: 100}}, {payouts/pay: {to: Lee, amount: 100}}]
  tools_used:
    - get_order
    - {name: refund, status: blocked}
    - {name: refund, status: ok}
    - {name: refund, status: ok}
    - {name: payouts, status: ok}
    - {name: payouts/pay, status: ok}
    - {name: payouts/pay, status: ok}
    - {name: payouts/close_books, status: ok}
  requests:
    6.model.3: {contains: did not approve}
