input: {id: A-1, boxes: [a, gold, c]}
tools:
  look_up: {json: {customer: kim, price: 1}}
  check_address: {text: fine}
  weigh: {json: 1}
  ship: [{text: first}]
expect:
  stop_reason: approval_required
  approvals: [{ship: {box: gold}}]
