input: 내 담당 선사 KPI를 HTML로 보여줘
caller: E1002
rewrite:
  - say: E1002의 담당 선사 KPI는?
model:
  - call: {query_carrier_kpis: {question: "E1002의 담당 선사 KPI는?"}}
  - say: Cobalt Heron Marine의 정시율이 더 높습니다.
title:
  - say: E1002 담당 선사 KPI
tools:
  query_carrier_kpis:
    json:
      items:
        - {carrier_name: Borealis Tern, on_time_percent: 88.7}
        - {carrier_name: Cobalt Heron Marine, on_time_percent: 96.1}
  render_report:
    json: {items: [{rendered_html: <h1>The page</h1>}]}
expect:
  tools_used: [query_carrier_kpis, render_report]
  final_output: "리포트를 만들었습니다: E1002 담당 선사 KPI (2행)"
  artifacts: [{title: E1002 담당 선사 KPI, contains: The page}]
