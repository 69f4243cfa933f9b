input: Note it twice.
model:
  - call: [{add_note: {text: one}}, {add_note: {text: two}}]
  - say: It failed.
tools:
  add_note: [{status: 503}, {fault: reset}]
expect:
  stop_reason: completed
  tools_used: [{name: add_note, status: error}, {name: add_note, status: unknown}]
  requests:
    2.tool.add_note.1: {attempts: 1}
    3.tool.add_note.2: {attempts: 1}
