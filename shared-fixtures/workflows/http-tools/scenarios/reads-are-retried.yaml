input: Search.
model:
  - call: {search: {}}
  - say: Found.
tools:
  search: {json: [1], before: [{status: 503}, {status: 429}]}
expect:
  stop_reason: completed
  tools_used: [{name: search, status: ok}]
  requests:
    2.tool.search.1: {attempts: 3}
