input: Note it.
model:
  - call: {add_note: {text: hi, author: "a\r\nX-Admin: yes"}}
  - say: I cannot.
expect:
  stop_reason: completed
  tools_used: [{name: add_note, status: invalid}]
