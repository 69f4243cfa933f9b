twincast: 1
name: research
version: 1.0.0
description: Look into a fault of a product.
model:
  provider: openai
  name: ${RESEARCH_MODEL}
  base_url: ${RESEARCH_URL}
  api_key: ${RESEARCH_KEY}
  max_tokens: 100
  stream: true
  extra: {reasoning: {effort: low}}
  price: {input: 1, output: 2}
prompt: Find the cause of the fault.
output_schema:
  type: object
  properties: {cause: {type: string}}
  required: [cause]
disclosure: search
context: {window: 1100, strategy: summarize}
tools:
  manuals:
    description: Search the product manuals.
    rag:
      qdrant:
        url: ${QDRANT_URL}
        api_key: ${QDRANT_KEY}
        collection: manuals
        filter: {must: [{key: tenant, match: {value: "{{ run.caller }}"}}]}
        score_threshold: 0.5
        embedder: {name: embedder, base_url: "${EMBEDDER_URL}"}
  tickets:
    description: Search solved tickets.
    rag:
      http:
        method: POST
        url: ${SEARCH_URL}/tickets/_search
        body: {query: "{{ query }}"}
      select:
        each: hits
        value: {text: "{{ item.body }}", source: "{{ item.id }}"}
  read_page:
    description: Read a page of the maker's site.
    args: {url: string}
    http: {url: "{{ url }}", hosts: ["*.example.com"]}
  clock:
    mcp:
      command: [mcp-server-time, --local-timezone, UTC]
      tools: [get_current_time]
  expert:
    mcp:
      url: ${EXPERT_URL}
      headers: {Authorization: "Bearer ${EXPERT_TOKEN}"}
      prefix: expert_
judge:
  criteria:
    has_cause: {schema: {type: object, properties: {cause: {minLength: 1}}}}
