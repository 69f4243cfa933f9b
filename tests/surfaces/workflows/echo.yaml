twincast: 1
name: echo-desk
version: 1.2.0
description: Repeats what it is told. 안녕
model:
  provider: openai-compatible
  name: ${LLM_MODEL}
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  headers:
    X-Team: ${TEAM}
env:
  TEAM: {scope: caller, description: The caller's team}
  REGION: {default: eu}
prompt: "Repeat what {{ run.caller }} says."
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http:
      method: GET
      url: ${LLM_URL}/orders/{{ id }}
      query:
        region: ${REGION}
judge:
  retries: 0
  criteria:
    polite: {not_matches: rude}
