input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: "**Show the report of Carriers of E1001 as a chart.**"}]
tools:
  query:
    json: [{name: Aster}]
expect:
  artifacts:
    - title: Carriers of E1001
      contains: '"rows":[{"name":"Aster"}]'
