twincast: 1
name: retrieval
version: 1.0.0
description: Searches an embedded index, Qdrant and another search service.

model:
  provider: openai-compatible
  name: scripted
  base_url: ${LLM_URL}
prompt: Answer from what you find, and name its source.

tools:
  policies:
    description: Search the shop's policies.
    rag:
      files: [policies/**/*.md, policies/*.txt, policies/*.jsonl]
      top_k: 2
  passages:
    description: Give the passages themselves as the answer.
    ends_run: true
    rag:
      files: policies/**/*
  manuals:
    description: Search the product manuals.
    rag:
      qdrant:
        url: ${QDRANT_URL}
        api_key: ${QDRANT_KEY}
        collection: manuals
        filter:
          must:
            - {key: tenant, match: {value: "{{ run.caller }}"}}
        score_threshold: 0.5
        source_field: metadata.source
        embedder:
          name: small-embedder
          base_url: ${EMBEDDER_URL}
          api_key: ${EMBEDDER_KEY}
      top_k: 2
  tickets:
    description: Search solved tickets.
    rag:
      http:
        method: POST
        url: ${SEARCH_URL}/tickets/_search
        body:
          query: {match: {body: "{{ query }}"}}
      select:
        each: hits.hits
        value:
          text: "{{ item._source.body }}"
          source: "{{ item._id }}"
          score: "{{ item._score }}"
      top_k: 2

judge:
  retries: 1
  criteria:
    grounded: {cites: true}
