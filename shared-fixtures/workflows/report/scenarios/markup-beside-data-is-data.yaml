# One row of data is enough, and so is one cell in it that is no markup.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: [{query: {}}, {query: "{"}, {query: {}}]
  - say: Two carriers.
title: [{say: Two of E1001}]
tools:
  query:
    - {status: 404}
    - json: {rows: [{a: "see <td>", b: "see <tr>"}, {a: "see <td>", b: plain}, {a: "see <td>"}]}
expect:
  artifacts: [{title: Two of E1001, contains: ['"rowCount":3', '"status":"error"'], lacks: invalid}]
