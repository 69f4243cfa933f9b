input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: <table><tr><td>Invented</td></tr></table>
title: [{say: Carriers of kim@example.com}]
tools:
  query:
    json: {rows: [{name: Aster}, {name: Boreal}]}
expect:
  final_output: "The report is ready: Carriers of [email] (rows: 2)."
  artifacts:
    - title: "Carriers of [email]"
      contains: '"answer":""'
      lacks: Invented
