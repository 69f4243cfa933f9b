input: Will it last?
model: [{call: {repairs: {}}}]
tools:
  repairs: {model: [{say: We guarantee it.}]}
expect: {stop_reason: policy_blocked, error: output_denied}
