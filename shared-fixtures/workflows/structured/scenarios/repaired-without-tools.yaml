input: {order: A-1}
model:
  - say: Refund it.
  - say: '{"refund": "yes"}'
  - say: "```json\n{\"refund\": true}\n```"
expect:
  stop_reason: completed
  final_output: {refund: true}
  requests:
    2.model.2: {contains: '"response_format"', lacks: '"tools"'}
    3.model.3: {contains: /refund must be of type boolean}
