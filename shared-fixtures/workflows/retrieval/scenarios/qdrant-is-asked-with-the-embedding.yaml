input: How do I descale it?
caller: acme
model:
  - call: {manuals: {query: descale the "kettle"}}
  - say: With vinegar (kettle.pdf).
tools:
  manuals:
    embed: [0.5, -0.25, 1.0e-7]
    json:
      status: ok
      time: 0.002
      result:
        points:
          - {id: 7, version: 1, score: 0.91, payload: {text: Use vinegar., metadata: {source: kettle.pdf}}}
expect:
  stop_reason: completed
  criteria: {grounded: true}
  requests:
    2.tool.manuals.1/1.embed.1:
      target: /embeddings
      headers: {Authorization: "Bearer ${EMBEDDER_KEY}", api-key: null}
      body: {model: small-embedder, input: descale the "kettle"}
    2.tool.manuals.1:
      target: /collections/manuals/points/query
      headers: {api-key: "${QDRANT_KEY}", Authorization: null}
      body:
        query: [0.5, -0.25, 1.0e-7]
        filter: {must: [{key: tenant, match: {value: acme}}]}
        limit: 2
        score_threshold: 0.5
        with_payload: [text, metadata.source]
    3.model.2: {contains: '[{"score":0.91,"source":"kettle.pdf","text":"Use vinegar."}]'}
