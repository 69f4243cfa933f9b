twincast: 1
name: judged
version: 1.0.0
description: Checks, rubrics and retries.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
prompt: Answer about the order.
tools:
  get_order:
    description: Look up the order.
    http: {method: GET, url: "${SHOP_URL}/order"}
judge:
  threshold: 0.7
  retries: 1
  model: {provider: openai-compatible, name: grader, base_url: "${JUDGE_URL}", api_key: "${JUDGE_KEY}"}
  criteria:
    names_order: {matches: '\bA-\d+\b'}
    no_promise: {not_matches: guarantee, ignore_case: true}
    looked_up: {used_tool: get_order, required: false}
    polite: {rubric: The answer is polite., weight: 4}
    grounded: {rubric: The answer agrees with the tool results., required: true}
