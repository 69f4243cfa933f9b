input: {case: export}
tools:
  export: {file: {name: plan.txt, text: the secret-plan}}
expect: {stop_reason: policy_blocked, error: output_denied}
