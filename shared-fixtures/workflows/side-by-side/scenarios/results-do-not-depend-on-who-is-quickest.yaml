input: {id: A-1, rush: true, boxes: [a, b, c]}
tools:
  check_address: {text: fine, delay: 0.03}
  ship: [{text: first}, {text: second}]
  weigh: [{json: 1, delay: 0.06}, {json: 2, delay: 0.03}, {json: 3}]
nodes:
  order: {tools: {look_up: {json: {customer: kim}, delay: 0.03}}}
  customer: {tools: {look_up: {text: Kim}}}
  courier: {tools: {look_up: {text: Bike}}}
  stock: {tools: {look_up: {json: {price: 9.5}, delay: 0.05}}}
expect:
  final_output:
    customer: Kim
    courier: Bike
    address: fine
    prices: [0, 9.5]
    sent: [first express, second express, kept c]
  tools_used:
    - look_up
    - look_up
    - look_up
    - look_up
    - check_address
    - weigh
    - {name: ship, status: ok}
    - weigh
    - {name: ship, status: ok}
    - weigh
    - {name: ship, status: blocked}
