input: {case: clerk, text: "{}"}
tools:
  clerk:
    model:
      - call: {pay: {to: kim}}
      - call: {pay: {to: kim}}
      - {status: 400, text: This breaks the secret-plan.}
    tools:
      pay: [{fault: reset}, {text: paid}]
expect:
  error: node_failed
  tools_used:
    - {name: clerk, status: error}
    - {name: clerk/pay, status: unknown}
    - {name: clerk/pay, status: ok}
