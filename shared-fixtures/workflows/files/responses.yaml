twincast: 1
name: responses
version: 1.0.0
description: Ask a model of the Responses API.
model: {provider: openai, name: gpt, base_url: "${GPT_URL}"}
prompt: Look.
tools:
  chart:
    description: Draw a chart.
    http: {url: "${SHOP_URL}/chart"}
