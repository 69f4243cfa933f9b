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
    title: [{say: Carriers of kim@example.com}]
    tools:
      first: {json: {items: [{carrier_name: Aster, on_time: 94, margin: 0.31}]}}
      second: {json: {html: 5, rendered_html: ""}}
expect:
  artifacts: []
  requests:
    4.model.2: {contains: has no html or rendered_html}
