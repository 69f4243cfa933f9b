input: {case: refund, parts: [A-1]}
tools:
  get_order: {status: 404}
  refunded: {model: [{call: {refund: {id: A-1}}}, {say: I may not.}]}
expect:
  tools_used: [{name: get_order, status: error}, refunded, {name: refunded/refund, status: blocked}]
