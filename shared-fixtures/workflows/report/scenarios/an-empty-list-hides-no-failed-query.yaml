input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - call: {query: {}}
  - say: I could not look them up.
tools:
  query:
    - {json: {items: []}}
    - {status: 401, text: The token has expired.}
expect:
  stop_reason: tool_error
  error: no_rows
  tools_used: [{name: query, status: ok}, {name: query, status: error}]
