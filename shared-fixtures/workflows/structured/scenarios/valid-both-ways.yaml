input: {order: A-1, amount: 19.99}
model:
  - say: '{"refund": true, "amount": 19.990}'
expect:
  stop_reason: completed
  final_output: {refund: true, amount: 19.99}
  requests:
    1.model.1: {contains: [Decide on A-1 for 19.99., '{\"amount\":19.99,\"order\":\"A-1\"}']}
