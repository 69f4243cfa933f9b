twincast: 1
name: rows
version: 1.0.0
guards:
  - {redact: [email, phone, card, kr_rrn], check: tool_result}
limits: {seconds: 5}
tools:
  get:
    description: Fetch a document.
    args: {name: string}
    http: {method: GET, url: "${SERVICE_URL}/{{ name }}"}
graph:
  nodes:
    it: {tool: get, with: {name: "{{ input }}"}}
  output: done
