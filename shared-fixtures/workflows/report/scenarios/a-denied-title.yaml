input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: 극비 선사}]
tools:
  query:
    json: {rows: [{name: Aster}, {name: Boreal}]}
expect:
  artifacts:
    - title: Query results
      contains: '"title":"Query results"'
      lacks: 극비
