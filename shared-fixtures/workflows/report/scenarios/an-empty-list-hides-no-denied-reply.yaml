input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - call: {query: {}}
  - say: I may not show them.
tools:
  query:
    - {json: {items: []}}
    - {json: {items: [{name: 극비}]}}
expect:
  stop_reason: tool_error
  error: no_rows
  tools_used: [{name: query, status: ok}, {name: query, status: blocked}]
