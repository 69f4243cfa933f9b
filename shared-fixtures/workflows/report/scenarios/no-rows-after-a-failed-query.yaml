input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: '{"rows": [{"name": "Aster"}]}'
tools:
  query:
    status: 403
expect:
  stop_reason: tool_error
  error: no_rows
  tools_used: [{name: query, status: error}]
  artifacts: []
