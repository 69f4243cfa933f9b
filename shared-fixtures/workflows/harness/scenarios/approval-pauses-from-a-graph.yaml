input: Pay.
model:
  - call: {payouts: {input: [{to: Lee, amount: 100}]}}
expect:
  stop_reason: approval_required
  approvals: [{payouts/pay: {to: Lee, amount: 100}}]
