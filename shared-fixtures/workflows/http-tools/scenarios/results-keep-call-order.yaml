input: Both, then note it.
model:
  - call: [{get_order: {id: slow}}, {get_order: {id: fast}}, {add_note: {text: seen}}]
  - say: Done.
tools:
  get_order:
    - {json: {status: first}, delay: 0.05}
    - {status: 404, text: second}
  add_note: {json: true}
expect:
  stop_reason: completed
  tools_used:
    - {name: get_order, status: ok}
    - {name: get_order, status: error}
    - {name: add_note, status: ok}
