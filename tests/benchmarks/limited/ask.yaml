twincast: 1
name: ask
version: 1.0.0
description: Asks a model, which may call an MCP tool.
model: {provider: openai-compatible, name: scripted, base_url: "${SERVICE_URL}/v1", api_key: "${KEY}"}
prompt: Answer.
tools:
  store: {mcp: {url: "${SERVICE_URL}/mcp"}}
