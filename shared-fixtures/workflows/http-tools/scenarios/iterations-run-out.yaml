input: Keep looking.
model:
  - call: {search: {}}
  - call: {search: {}}
  - call: {search: {}}
  - call: {search: {}}
tools:
  search: {json: []}
expect: {stop_reason: max_iterations, tools_used: [search, search, search, search]}
