twincast: 1
name: support-desk
version: 1.0.0
description: Answers questions about orders.

model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  temperature: 0
  max_tokens: 300

env:
  LLM_URL: {description: "The model's address, up to and including /v1"}
  LLM_KEY: {secret: true, optional: true, description: "The model's API key, if it needs one"}
  ORDERS_URL: {description: The address of the orders API}
  ORDERS_TOKEN: {secret: true, description: The bearer token for the orders API}

prompt: {file: prompt.md}

tools:
  get_order:
    description: Look up one order by its id.
    args:
      id: {type: string, description: "The order's id, as the customer gave it"}
    http:
      method: GET
      url: ${ORDERS_URL}/orders/{{ id }}
      headers:
        Authorization: Bearer ${ORDERS_TOKEN}
    # The model sees only this. The reply's customer record and warehouse note stay behind.
    select:
      id: "{{ id }}"
      status: "{{ status }}"
      carrier: "{{ shipment.carrier }}"
      items: {each: items, value: "{{ item.name }}"}

judge:
  threshold: 0.7
  retries: 1
  # The two checks carry 4/5 of the weight, so they decide and the rubric's score is only reported:
  # a small model is a poor judge. With a better one, give the rubric `required: true`.
  criteria:
    looked_up: {used_tool: get_order, weight: 2}
    names_order: {matches: 'A-\d{4}', weight: 2}
    polite: {rubric: The answer is polite and brief.}

limits: {iterations: 6, tool_calls: 4, seconds: 240}
