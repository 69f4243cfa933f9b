# Every key of the configuration. The values come from the scenario that is being played.
twincast-gateway: 1
url: https://gateway.example.com
oauth:
  issuer: ${LOGIN_URL}
  audience: api://gateway
  caller_claim: sub
  introspection: {client_id: gateway, client_secret: "${CLIENT_SECRET}"}
  console: {client_id: console, client_secret: "${CLIENT_SECRET}", scopes: [returns]}
  grants:
    returns-desk: {callers: [kim], scopes: [returns]}
workflows:
  returns-desk:
    env:
      CASES_URL: ${CASES_URL}
      CLIENT_SECRET: ${CLIENT_SECRET}
      EMBEDDER_URL: ${EMBEDDER_URL}
      EXPERT_TOKEN: ${EXPERT_TOKEN}
      EXPERT_URL: ${EXPERT_URL}
      ISSUER_URL: ${ISSUER_URL}
      JUDGE_KEY: ${JUDGE_KEY}
      JUDGE_URL: ${JUDGE_URL}
      LLM_KEY: ${LLM_KEY}
      LLM_URL: ${LLM_URL}
      QDRANT_KEY: ${QDRANT_KEY}
      QDRANT_URL: ${QDRANT_URL}
      RESEARCH_KEY: ${RESEARCH_KEY}
      RESEARCH_MODEL: ${RESEARCH_MODEL}
      RESEARCH_URL: ${RESEARCH_URL}
      SEARCH_URL: ${SEARCH_URL}
      SHOP_PASSWORD: ${SHOP_PASSWORD}
      SHOP_URL: ${SHOP_URL}
      TRACE_ID: ${TRACE_ID}
      TWINCAST_NOW: ${TWINCAST_NOW}
      TWINCAST_REROUTE: ${TWINCAST_REROUTE}
    caller_env:
      kim: {SHOP_TOKEN: "${SHOP_TOKEN}"}
    commands:
      - {command: [mcp-server-time, --local-timezone, UTC], env: [TZ]}
    keep_content: true
limits:
  requests_per_minute: 600
  concurrent_runs: 32
  sessions: 256
  memory_mib: 256
  callers:
    kim: {requests_per_minute: 1200, concurrent_runs: 4, sessions: 8, memory_mib: 64}
# The database grows older every day, and nothing in it may expire.
retention:
  answer_minutes: 1000000
  paused_days: 1000000
  conversation_days: 1000000
  record_days: 1000000
