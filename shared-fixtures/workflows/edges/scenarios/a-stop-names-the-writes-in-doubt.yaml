input: {case: clerk, text: "{}"}
tools:
  clerk:
    model:
      - call: [{pay: {to: kim}}, {pay: {to: lee}}]
      - {status: 400, text: No account for EMP-1234.}
    tools:
      pay: [{status: 504}, {text: paid}]
expect:
  error: node_failed
  tools_used:
    - {name: clerk, status: unknown}
    - {name: clerk/pay, status: unknown}
    - {name: clerk/pay, status: ok}
