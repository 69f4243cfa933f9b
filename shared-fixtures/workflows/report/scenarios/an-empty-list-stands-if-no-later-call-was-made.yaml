# A retry mends the first failure, and the last call is refused before it is made.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - call: {query: {}}
  - call: {query: {period: all}}
  - say: There are none.
tools:
  query:
    - {status: 400, text: Try again.}
    - {json: {items: []}}
expect:
  stop_reason: completed
  final_output: The query returned no rows, so no report was made.
  tools_used: [{name: query, status: error}, {name: query, status: ok}, {name: query, status: invalid}]
