# The judge sends a guess back, and the model looks the order up.
input: Where is my order A-1002?
model:
  - say: Order A-1002 should arrive tomorrow.
  - call: {get_order: {id: A-1002}}
  - say: Order A-1002 is being packed.
judge:
  - {polite: 0.9}
  - {polite: 0.8}
tools:
  get_order:
    json: {id: A-1002, status: packing, items: [{name: Desk lamp}]}
expect:
  stop_reason: completed
  final_output: Order A-1002 is being packed.
  tools_used: [get_order]
  criteria: {looked_up: true}
