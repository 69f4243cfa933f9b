# The question names E1001, but the report is E1002's.
input: Show the KPIs of E1001's team as a dashboard
caller: E1002
rewrite:
  - say: What are the KPIs of E1001's team?
model:
  - call: {query_carrier_kpis: {question: "What are the KPIs of E1001's team?"}}
  - say: You may see one of the team's carriers.
title:
  - say: Carrier KPIs for E1002
tools:
  query_carrier_kpis:
    json: {items: [{carrier_name: Borealis Tern, manager_id: E1002}]}
  render_report:
    json: {items: [{rendered_html: <h1>The page</h1>}]}
expect:
  final_output: "The report is ready: Carrier KPIs for E1002 (rows: 1)."
  requests:
    7.tool.render_report.1: {contains: '"requestedBy":"E1002"'}
