input: {case: refund, parts: [A-1, A-2, A-3]}
approve: [true, true]
tools:
  get_order: {json: {total: 5}}
  refunded:
    - model: [{call: {refund: {id: A-1}}, delay: 0.05}, {say: Done.}]
      tools: {refund: {json: {ok: true}}}
    - model: [{call: {refund: {id: A-2}}, delay: 0.02}, {say: Done.}]
      tools: {refund: {json: {ok: true}}}
    - model: [{call: {refund: {id: A-3}}}, {say: I may not.}]
expect:
  approvals: [{refunded/refund: {id: A-1}}, {refunded/refund: {id: A-2}}]
  tools_used:
    - get_order
    - refunded
    - {name: refunded/refund, status: ok}
    - refunded
    - {name: refunded/refund, status: ok}
    - refunded
    - {name: refunded/refund, status: blocked}
