twincast: 1
name: redact
version: 1.0.0
guards:
  - {redact: [{pattern: 'base64,\S+'}], check: tool_result}
tools:
  get:
    description: Fetch a document.
    args: {name: string}
    http: {method: GET, url: "${SERVICE_URL}/{{ name }}"}
graph:
  nodes:
    it: {tool: get, with: {name: "{{ input }}"}}
  output: done
