input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{status: 400}]
tools:
  query:
    json: {rows: [{name: Aster}, {name: Boreal}]}
expect:
  final_output: "The report is ready: Query results (rows: 2)."
  artifacts:
    - title: Query results
      contains: '"title":"Query results"'
