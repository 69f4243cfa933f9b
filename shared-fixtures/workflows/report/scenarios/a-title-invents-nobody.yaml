# Alice is in neither the question nor the rows.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Here they are.
title: [{say: Carriers of Alice}]
tools:
  query: {json: {rows: [{name: Aster}]}}
expect:
  final_output: "The report is ready: Query results (rows: 1)."
