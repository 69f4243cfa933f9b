input: Open it.
model:
  - call: {browse: {url: "https://a.invalid/short"}}
  - say: I may not go there.
tools:
  browse:
    before: [{status: 301, headers: {location: "https://b.invalid/long"}}]
    status: 302
    headers: {location: "http://localhost/admin"}
expect:
  stop_reason: completed
  tools_used: [{name: browse, status: blocked}]
  requests:
    2.tool.browse.1: {attempts: 2}
