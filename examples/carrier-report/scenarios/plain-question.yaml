input: How punctual is Borealis Tern?
caller: E1002
model:
  - call: {query_carrier_kpis: {question: "How punctual is Borealis Tern?"}}
  - say: It was on time in 88.7% of arrivals.
tools:
  query_carrier_kpis:
    json: {items: [{carrier_name: Borealis Tern, on_time_percent: 88.7}]}
expect:
  final_output: It was on time in 88.7% of arrivals.
  artifacts: []
