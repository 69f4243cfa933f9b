# A tool's error goes to the model, which may try again.
input: Has order 1001 shipped?
model:
  - call: {get_order: {id: "1001"}}
  - call: {get_order: {id: A-1001}}
  - say: Yes, order A-1001 has shipped.
judge:
  - {polite: 0.9}
tools:
  get_order:
    - status: 404
      json: {error: "There is no such order. An id is A, a hyphen and four digits."}
    - json: {id: A-1001, status: shipped, items: [{name: Kettle}]}
expect:
  stop_reason: completed
  tools_used: [get_order, get_order]
  criteria: {looked_up: true}
