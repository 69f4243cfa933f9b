input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: Carriers of E1001}]
tools:
  query:
    json: {rows: [{a: 1}, {a: 2}, {a: 3}, {a: 4}, {a: 5}]}
expect:
  stop_reason: tool_error
  error: renderer_failed
  tools_used: [query, {name: page, status: error}]
  artifacts: []
