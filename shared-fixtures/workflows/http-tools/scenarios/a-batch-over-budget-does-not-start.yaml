input: Look everywhere.
model:
  - call: [{search: {}}, {search: {}}, {search: {}}]
  - call: [{search: {}}, {search: {}}, {search: {}}]
tools:
  search: [{json: 1}, {json: 2}, {json: 3}]
expect: {stop_reason: budget_exceeded, error: tool_calls, tools_used: [search, search, search]}
