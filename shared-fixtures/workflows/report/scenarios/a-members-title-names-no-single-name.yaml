# The rows are the member's own, and have Europe but not Sarah.
input: Make a dashboard for Sarah
caller: E1002
rewrite: [{say: "What are the on-time rates for Sarah on the lanes of Europe?"}]
model:
  - call: {query: {}}
  - say: Here they are.
title: [{say: On-time rates for Sarah}]
tools:
  query: {json: {rows: [{manager: E1002, lane: Europe}]}}
expect:
  final_output: "The report is ready: Query results (rows: 1)."
  requests:
    6.title.1: {contains: rates for E1002 on the lanes of Europe, lacks: Sarah}
