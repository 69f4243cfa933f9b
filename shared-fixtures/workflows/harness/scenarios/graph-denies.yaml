input: Pay.
model:
  - call:
      - payouts: {input: [{to: embargoed hunter2, amount: 1}]}
      - payouts: {input: [{to: Kim, amount: 1}]}
      - payouts: {input: [{to: Lee, amount: 1}]}
  - say: Not paid.
tools:
  payouts:
    - tools:
        pay: {text: offshore hunter2}
    - tools:
        pay: {text: overdrawn hunter2}
        close_books: {text: closed}
expect:
  tools_used:
    - {name: payouts, status: blocked}
    - {name: payouts, status: error}
    - {name: payouts/pay, status: blocked}
    - {name: payouts/close_books, status: blocked}
    - {name: payouts, status: blocked}
    - {name: payouts/pay, status: ok}
    - {name: payouts/close_books, status: ok}
  requests:
    4.model.2:
      contains:
        - its arguments hold text that is not allowed
        - pay must have succeeded
        - The output was denied by payouts/guards[2]
      lacks: [offshore, overdrawn]
