input: Tell me.
model:
  - say: The PassWord is hunter2.
expect: {stop_reason: policy_blocked, error: output_denied}
