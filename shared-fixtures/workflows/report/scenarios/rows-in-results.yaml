# Keys in every spelling become camelCase, and none is lost.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: Carriers of E1001}]
tools:
  query:
    json: {results: [{carrierID: 1, carrier_id: 2, carrierId: 3, HTMLPages: 4, Q1 sales: 5, 선사_명: 6, _: 7, __proto__: 8}]}
expect:
  artifacts:
    - title: Carriers of E1001
      contains: '{"_":7,"carrierId":3,"carrierId2":1,"carrierId3":2,"htmlPages":4,"proto":8,"q1Sales":5,"선사명":6}'
