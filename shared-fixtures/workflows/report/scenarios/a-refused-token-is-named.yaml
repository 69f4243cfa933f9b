# Neither the call that could not be made nor the earlier failure is the cause.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - call: {query: {}}
  - call: [{query: {}}, {page: {}}]
  - say: I could not look them up.
tools:
  query:
    - {status: 400, text: Name a period.}
    - {status: 400, text: Name a quarter.}
    - {status: 401, text: The token of kim@example.com has expired.}
expect:
  stop_reason: tool_error
  error: no_rows
  artifacts: []
