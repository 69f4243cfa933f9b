input: Note it.
model:
  - call: {add_note: {text: "$& {{ text }} $${SHOP_TOKEN}", author: 민수}}
  - say: Noted.
tools:
  add_note: {status: 204}
expect:
  stop_reason: completed
  requests:
    2.tool.add_note.1: {contains: ["$& {{ text }} $", "{SHOP_TOKEN}"]}
