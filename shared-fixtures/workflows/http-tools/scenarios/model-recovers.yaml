input: Hello.
model:
  - {say: Hi., before: [{status: 500}, {status: 408}]}
expect: {stop_reason: completed, final_output: Hi.}
