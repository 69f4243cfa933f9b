input: {id: A-1}
tools:
  get_order: {json: {items: []}}
  list_notes:
    - json: {text: "[1]", next: p2}
    - json: {text: '{"b":1,"a":2}', done: true}
expect:
  stop_reason: completed
  final_output: {port: empty, notes: [[1], {a: 2, b: 1}]}
  requests:
    2.tool.list_notes.1: {target: /notes}
    3.tool.list_notes.2: {target: "/notes?cursor=p2"}
