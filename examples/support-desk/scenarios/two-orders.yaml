# Two calls in one turn run together, and their results keep the order of the calls.
input: What about A-1002 and A-1003?
model:
  - call:
      - {get_order: {id: A-1002}}
      - {get_order: {id: A-1003}}
  - say: Order A-1002 is being packed, and A-1003 was cancelled.
judge:
  - {polite: 0.8}
tools:
  get_order:
    - json: {id: A-1002, status: packing, items: [{name: Desk lamp}]}
    - json: {id: A-1003, status: cancelled, items: [{name: Wool blanket}]}
expect:
  stop_reason: completed
  tools_used: [get_order, get_order]
