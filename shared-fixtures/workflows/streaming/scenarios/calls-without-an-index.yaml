input: Look twice.
model:
  - events:
      - choices: [{delta: {tool_calls: [{id: a, function: {name: look, arguments: '{"q":'}}]}}]
      - choices: [{delta: {tool_calls: [{function: {arguments: '"one"}'}}]}}]
      - choices: [{delta: {tool_calls: [{id: b, function: {name: look, arguments: '{"q":'}}]}}]
      - choices: [{delta: {tool_calls: [{id: b, function: {name: look, arguments: '"two"}'}}]}}]
      - "[DONE]"
  - say: Done.
tools:
  look: {json: 1}
expect:
  stop_reason: completed
  requests:
    3.tool.look.1: {target: "/look?q=one"}
    4.tool.look.2: {target: "/look?q=two"}
