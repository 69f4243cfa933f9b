twincast: 1
name: depot
version: 1.0.0
description: Uses an HTTP tool, a corpus, code, and MCP servers from PyPI and from npm.
package: {npm: "@acme/depot", license: MIT}

model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
prompt: Answer questions about parcels.

tools:
  get_parcel:
    description: Look up one parcel.
    args: {id: string}
    http:
      method: GET
      url: ${PARCELS_URL}/parcels/{{ id }}
      headers:
        Authorization: Bearer ${PARCELS_TOKEN}
  rules:
    description: Search the depot's rules.
    rag: {files: [rules.md]}
  clock:
    mcp:
      command: [mcp-server-time, --local-timezone, UTC]
      package: {pypi: mcp-server-time==2026.10.19}
      tools: [convert_time]
  sums:
    mcp:
      command: [mcp-server-everything, stdio]
      package: {npm: "@modelcontextprotocol/server-everything@2026.8.31"}
      tools: [get-sum]

judge:
  criteria:
    names_a_shelf: {python: "def main(output, input): return 'shelf' in output"}

guards:
  - {tool: get_parcel, approve: true, when: {at: id, const: P-2}}
