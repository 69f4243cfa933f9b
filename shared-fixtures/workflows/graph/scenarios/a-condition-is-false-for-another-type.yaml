input: {id: A-1}
tools:
  get_order: {json: {total: "900", flag: null, note: 7, items: [{}]}}
  approve: {status: 500}
expect:
  stop_reason: completed
  tools_used: [get_order, {name: approve, status: error}, {name: get_stock, status: invalid}]
  final_output: {decision: "approved A-1: null", port: otherwise, stock: [unknown 0]}
