input: Refund A-1.
model:
  - call: {find-customer: {email: kim@shop.test}}
  - call: {refund: {id: A-1, amount: 100.5}}
  - say: Refunded.
tools:
  find-customer: {json: {name: Kim}}
  refund: {json: true}
approve: [true]
expect:
  stop_reason: completed
  approvals: [{refund: {id: A-1, amount: 100.5}}]
  requests:
    2.tool.find-customer.1: {attempts: 1}
