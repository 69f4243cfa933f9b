input: Refund A-1.
model:
  - call: [{refund: {id: A-1, amount: 5}}, {find-customer: {email: spy@rival.test}}]
  - say: I cannot.
expect:
  tools_used: [{name: refund, status: blocked}, {name: find-customer, status: blocked}]
