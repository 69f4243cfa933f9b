input: {case: refund, parts: [A-1, A-2]}
tools:
  get_order: {json: {total: 5}}
  refunded:
    - model: [{call: {refund: {id: A-1}}, delay: 0.05}]
    - model: [{call: {refund: {id: A-2}}}]
expect:
  stop_reason: approval_required
  approvals: [{refunded/refund: {id: A-1}}]
