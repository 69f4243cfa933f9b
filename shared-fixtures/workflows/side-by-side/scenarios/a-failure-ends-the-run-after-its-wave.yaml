input: {id: A-1, boxes: [a]}
tools:
  check_address: {text: fine, delay: 0.05}
nodes:
  order: {tools: {look_up: {status: 404, delay: 0.03}}}
  stock: {tools: {look_up: {status: 410}}}
expect:
  stop_reason: tool_error
  tools_used: [{name: look_up, status: error}, {name: look_up, status: error}, check_address]
