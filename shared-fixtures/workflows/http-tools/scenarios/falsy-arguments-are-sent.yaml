input: Search.
model:
  - call: {search: {a: false, b: 0, c: ""}}
  - say: Nothing found.
tools:
  search: {json: []}
expect:
  stop_reason: completed
  requests:
    2.tool.search.1: {target: "/search?a=false&b=0&c="}
