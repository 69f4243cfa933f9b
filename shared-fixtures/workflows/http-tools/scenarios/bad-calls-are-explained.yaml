input: Do things.
model:
  - call: [{constructor: {}}, {get_order: {id: 7, more: true}}, {get_order: "{not json"}, {search: "[]"}]
  - call: {search: {}}
  - say: Done.
tools:
  search: {text: plain words}
expect:
  stop_reason: completed
  tools_used:
    - {name: constructor, status: invalid}
    - {name: get_order, status: invalid}
    - {name: get_order, status: invalid}
    - {name: search, status: invalid}
    - {name: search, status: ok}
  requests:
    2.model.2: {contains: [There is no tool named constructor, /id must be of type string, not valid JSON]}
    4.model.3: {contains: plain words}
