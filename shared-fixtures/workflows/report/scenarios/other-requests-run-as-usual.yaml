input: How many carriers does the charter desk have?
model:
  - call: [{query: {}}, {page: {reportJson: '{"report": {}, "rows": []}'}}]
  - say: Two.
tools:
  query: {json: {rows: [{name: Aster}, {name: Boreal}]}}
expect:
  final_output: Two.
  tools_used: [query, {name: page, status: invalid}]
  artifacts: []
  requests:
    4.model.2: {contains: "The tools are: query, export, delegate, draw."}
