# The escape hides the address from the guard until the rows are read.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: Carriers of E1001}]
tools:
  query:
    json: {response: {result: '[{"carrier_name": "Aster", "mail": "kim\u0040example.com"}]'}}
expect:
  artifacts:
    - title: Carriers of E1001
      contains: '"rows":[{"carrierName":"Aster","mail":"[email]"}]'
