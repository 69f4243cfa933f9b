input: A person, please.
model:
  - call: {hand_over: {}}
tools:
  hand_over: {json: {ticket: 7}}
expect:
  stop_reason: completed
  final_output: '{"ticket":7}'
