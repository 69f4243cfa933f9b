input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
tools:
  query:
    json: {response: {result: '[{"note": "\uadf9\ube44"}]'}}
expect:
  stop_reason: policy_blocked
  error: rows_denied
  tools_used: [query]
  artifacts: []
