input: {case: clerk, text: "{}"}
tools:
  clerk:
    model:
      - call: [{pay: {to: kim}}, {pay: {to: lee}}]
      - call: {pay: {to: kim}}
      - call: [{pay: {to: kim}}, {pay: {to: kim}}]
      - say: "true"
    tools:
      pay: [{fault: reset}, {text: paid}, {status: 409}, {text: paid}, {text: paid}]
expect:
  final_output: "true"
  tools_used:
    - {name: clerk, status: ok}
    - {name: clerk/pay, status: unknown}
    - {name: clerk/pay, status: ok}
    - {name: clerk/pay, status: error}
    - {name: clerk/pay, status: ok}
    - {name: clerk/pay, status: ok}
