# The files beside this one were written by runs of it, so none of them may change.
twincast: 1
name: stored
version: 1.0.0
model: {provider: openai-compatible, name: desk, base_url: "${LLM_URL}"}
prompt: It is {{ run.now }}.
history: {turns: 20}
tools:
  refund:
    description: Pay money back.
    args: {id: string}
    http: {method: POST, url: "${SHOP_URL}/refunds"}
guards:
  - {tool: refund, approve: true}
