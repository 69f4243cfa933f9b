input: {id: A-1, boxes: [a, b, c, d, e, f, g, h, i, j]}
tools:
  look_up: {json: {customer: kim, price: 1}}
  check_address: {text: fine}
  weigh: {json: 1}
  ship: {text: sent}
expect: {stop_reason: budget_exceeded, error: tool_calls}
