input: Pay.
approve: true
model:
  - call: {payouts: {input: [{to: Kim, amount: 1}, {to: Lee, amount: 100}]}}
  - say: Paid.
tools:
  payouts:
    tools:
      pay: {text: paid}
      close_books: {text: closed}
expect:
  approvals: [{payouts/pay: {to: Lee, amount: 100}}]
  tools_used:
    - {name: payouts, status: ok}
    - {name: payouts/pay, status: ok}
    - {name: payouts/pay, status: ok}
    - {name: payouts/close_books, status: ok}
