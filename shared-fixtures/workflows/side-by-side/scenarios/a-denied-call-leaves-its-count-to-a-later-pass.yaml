input: {id: A-1, boxes: [a, gold, c]}
approve: [false]
tools:
  look_up: {json: {customer: kim, price: 1}}
  check_address: {text: fine}
  weigh: {json: 1}
  ship: {text: sent}
expect:
  final_output:
    customer: {customer: kim, price: 1}
    address: fine
    prices: [0, 1]
    sent: [sent slow, kept gold, sent slow]
