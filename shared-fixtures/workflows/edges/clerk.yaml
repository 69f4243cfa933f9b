twincast: 1
name: clerk
version: 1.0.0
description: Pays, and may pay again.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
prompt: "Pay as these terms say: {{ input | parse }}"
tools:
  pay:
    description: Pay.
    args: {to: string}
    http: {method: POST, url: "${SHOP_URL}/payments"}
