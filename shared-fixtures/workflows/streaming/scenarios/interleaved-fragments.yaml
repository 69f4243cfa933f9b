input: Look twice.
model:
  - events:
      - choices: [{delta: {tool_calls: [{index: 0, id: a, function: {name: look, arguments: '{"q":'}}]}}]
      - choices: [{delta: {tool_calls: [{index: 1, id: b, function: {name: look, arguments: '{"q":'}}]}}]
      - choices: [{delta: {tool_calls: [{index: 0, function: {arguments: '"one"}'}}]}}]
      - choices: [{delta: {tool_calls: [{index: 1, function: {arguments: '"two"}'}}]}, finish_reason: tool_calls}]
  - say: Done.
tools:
  look: {json: 1}
expect:
  stop_reason: completed
  requests:
    3.tool.look.1: {target: "/look?q=one"}
    4.tool.look.2: {target: "/look?q=two"}
