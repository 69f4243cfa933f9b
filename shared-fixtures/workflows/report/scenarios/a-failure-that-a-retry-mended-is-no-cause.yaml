input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - call: {query: {}}
  - say: There are two.
tools:
  query:
    - {status: 400, text: Name a period.}
    - {json: {count: 2}}
expect:
  stop_reason: tool_error
  error: no_rows
  tools_used: [{name: query, status: error}, {name: query, status: ok}]
