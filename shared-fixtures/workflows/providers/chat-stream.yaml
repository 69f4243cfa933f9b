twincast: 1
name: chat-stream
version: 1.0.0
description: A streamed chat model whose answer is short text.
model: {provider: openai-compatible, name: gemini, base_url: "${GEMINI_URL}", stream: true}
prompt: Answer.
output_schema: {type: string, maxLength: 8}
tools:
  look:
    description: Look something up.
    args: {q: string}
    http: {method: GET, url: "${SHOP_URL}/look"}
