input: The receipt, please.
model:
  - call: {receipt: {}}
  - call: {receipt: {}}
tools:
  receipt:
    - text: password hunter2
    - text: Served by EMP-1234.
expect:
  tools_used: [{name: receipt, status: blocked}, {name: receipt, status: ok}]
  final_output: Served by [$& staff].
