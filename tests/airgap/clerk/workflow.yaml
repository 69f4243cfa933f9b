twincast: 1
name: clerk
version: 1.0.0
description: Uses a code step, a corpus and an MCP server.

model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}", stream: false}
prompt: Answer questions about parcels.

tools:
  fee:
    description: Work out the fee for keeping a parcel.
    args: {days: integer}
    code: {javascript: "export const main = ({days}) => `${days * 617} won`"}
  rules:
    description: Search the depot's rules.
    rag: {files: [../depot/rules.md]}
  clock:
    mcp:
      command: [mcp-server-time, --local-timezone, UTC]
      package: {pypi: mcp-server-time==2026.10.19}
      tools: [convert_time]
