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
      second: {json: {response: {result: '[{"rendered_html": "<!doctype html><p>Served"}]'}}}
expect:
  tools_used: [delegate, delegate/search_tools, delegate/first, delegate/second]
  artifacts: [{title: "Carriers of [email]", contains: <p>Served}]
  requests:
    3.tool.delegate.1/4.model.2: {contains: Finds carriers, lacks: [second, report_payload]}
    3.tool.delegate.1/7.title.1: {lacks: margin}
    3.tool.delegate.1/8.tool.second.1:
      contains:
        - '"columns":[{"field":"onTime","kind":"percentage","label":"정시율","total":"mean"},{"field":"carrierName"},'
        - '"execution":{"columns":["onTime","carrierName"]'
        - '"rows":[{"carrierName":"Aster","onTime":94}]}'
      lacks: margin
