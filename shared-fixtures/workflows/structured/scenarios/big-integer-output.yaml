input: {order: A-1}
model:
  - say: '{"refund": true, "amount": 9007199254740993}'
expect:
  stop_reason: completed
  final_output: {refund: true, amount: 9007199254740993}
