earlier:
  - {input: How is the Baltic desk?, caller: E1001, model: [{say: Busy.}]}
  - {input: How was March?, model: [{say: Calm.}]}
input: Show that as a dashboard, for E1001.
caller: E1002
rewrite: [{say: "How was March for E1001?"}]
model:
  - call: {query: {}}
  - call: {export: {}}
title: [{say: March figures of E1002}]
tools:
  query: {json: {rows: [{month: March}]}}
  export: {json: {rows: [{name: Aster}], secret_total: 7}}
expect:
  tools_used: [query, export, page]
  artifacts:
    - contains: ['"requestedBy":"E1002"', '"rows":[{"name":"Aster"}]', Several queries, '"answer":""']
      lacks: secret_total
  requests:
    3.rewrite.1: {contains: Calm., lacks: Baltic}
    8.title.1: {lacks: [Calm., Baltic]}
