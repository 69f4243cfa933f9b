twincast: 1
name: responses-stream
version: 1.0.0
description: A streamed Responses model, judged by a Messages model.
model: {provider: openai, name: gpt, base_url: "${GPT_URL}", stream: true}
prompt: Answer.
tools:
  look:
    description: Look something up.
    args: {q: string}
    http: {method: GET, url: "${SHOP_URL}/look"}
judge:
  model: {provider: anthropic, name: claude, base_url: "${CLAUDE_URL}"}
  criteria:
    brief: {rubric: The answer is brief.}
