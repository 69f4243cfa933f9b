twincast: 1
name: messages
version: 1.0.0
description: Ask a model of the Messages API.
model: {provider: anthropic, name: claude, base_url: "${CLAUDE_URL}", max_tokens: 64}
prompt: Look.
tools:
  chart:
    description: Draw a chart.
    http: {url: "${SHOP_URL}/chart"}
