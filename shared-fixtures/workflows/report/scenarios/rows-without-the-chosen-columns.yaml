input: Ask the other team.
caller: E1001
model:
  - call: {delegate: {input: A report on my carriers.}}
  - say: Done.
tools:
  delegate:
    rewrite: [{say: "Which carriers does E1001 have?"}]
    model:
      - call: {search_tools: {query: report}}
      - call: {first: {}}
      - say: One carrier.
    tools:
      first: {json: {items: [{margin: 0.31}]}}
expect:
  artifacts: []
  requests:
    4.model.2: {contains: have none of report.columns}
