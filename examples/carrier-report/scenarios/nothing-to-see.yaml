input: Chart my Oceania carriers
caller: E1002
rewrite:
  - say: Which Oceania carriers does E1002 manage?
model:
  - call: {query_carrier_kpis: {question: "Which Oceania carriers does E1002 manage?"}}
  - say: You have none there.
tools:
  query_carrier_kpis:
    json: {items: []}
expect:
  final_output: The query returned no rows, so no report was made.
  artifacts: []
