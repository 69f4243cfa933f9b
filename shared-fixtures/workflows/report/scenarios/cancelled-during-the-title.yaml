input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{fault: cancel}]
tools:
  query:
    json: {rows: [{name: Aster}, {name: Boreal}]}
expect:
  stop_reason: cancelled
