input: Search.
model:
  - call:
      - search: '{"b": 1.0, "tags": ["x y", "가"]}'
      - search: '{"b": 1e-7}'
      - search: '{"b": 9007199254740993}'
  - say: Nothing found.
tools:
  search: {json: []}
expect:
  stop_reason: completed
  requests:
    2.tool.search.1: {target: "/search?b=1&tags=x%20y&tags=%EA%B0%80"}
    3.tool.search.2: {target: "/search?b=1e-7"}
    4.tool.search.3: {target: "/search?b=9007199254740993"}
