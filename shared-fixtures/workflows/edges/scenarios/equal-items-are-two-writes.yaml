# The node after the list repeats the last write that was lost, and takes its idempotency key.
input: {case: pay, items: [kim, kim]}
tools:
  pay: [{fault: reset}, {fault: reset}, {json: 1}]
expect:
  final_output: "1"
  tools_used: [{name: pay, status: unknown}, {name: pay, status: unknown}, {name: pay, status: ok}]
