input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: [{query: "{"}, {query: "[]"}]
  - say: I found none.
expect:
  error: no_rows
  tools_used: [{name: query, status: invalid}, {name: query, status: invalid}]
