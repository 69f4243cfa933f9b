input: A person, please.
model:
  - call: {hand_over: {}}
  - say: Nobody is in.
tools:
  hand_over: {status: 500}
expect:
  stop_reason: completed
  final_output: Nobody is in.
