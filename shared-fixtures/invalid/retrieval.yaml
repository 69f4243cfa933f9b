twincast: 1
name: retrieval
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}
prompt: Answer.
tools:
  globs:
    rag:
      files:
        - nothing/*.md # expect: no-files
        - ../workflows/retrieval/policies # expect: no-files
        - /srv/policies/*.md # expect: absolute-path
        - C:\policies\*.md # expect: absolute-path
        - retrieval.yaml # expect: unsupported-file
        - ${POLICIES}/*.md # expect: variable-in-frozen
  no_backend:
    rag: {top_k: 3} # expect: unknown-kind
  no_hits_wanted:
    rag: {files: "*.md", top_k: 0} # expect: invalid-value
  two_backends:
    rag:
      files: "*.md"
      http: {url: "${SEARCH_URL}"} # expect: conflicting-keys
  query_left_out:
    rag:
      http: {url: "${SEARCH_URL}", query: {q: query}} # expect: unused-query
  no_source:
    rag:
      http: {url: "${SEARCH_URL}"}
      select: {each: hits, value: {text: "{{ item.body }}"}} # expect: invalid-select
  misspelt_member:
    rag:
      http: {url: "${SEARCH_URL}"}
      select: {each: hits, value: {text: "{{ item.a }}", sorce: "{{ item.b }}"}} # expect: unknown-key
  misspelt_filter:
    rag:
      qdrant:
        url: ${QDRANT_URL}
        collection: manuals
        filter: {mustnot: []} # expect: unknown-key
        embedder: {name: e, base_url: "${EMBEDDER_URL}"}
  literals:
    rag:
      qdrant:
        url: http://localhost:6333 # expect: literal-address
        api_key: hunter2 # expect: literal-credential
        collection: manuals
        embedder:
          name: e
          base_url: ${EMBEDDER_URL}/v1/embeddings # expect: invalid-url
      select: "{{ hits }}" # expect: conflicting-keys
