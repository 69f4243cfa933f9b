# An error says more than a blocked or invalid call, and a later error more than an earlier one.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: [{query: {}}, {query: {}}, {query: {}}, {query: "{"}]
  - say: I found none.
tools:
  query: [{status: 404, text: first}, {status: 403, text: second}, {json: {rows: [{name: 극비}]}}]
expect:
  error: no_rows
  tools_used:
    - {name: query, status: error}
    - {name: query, status: error}
    - {name: query, status: blocked}
    - {name: query, status: invalid}
