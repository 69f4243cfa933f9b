twincast: 1
name: fetch
version: 1.0.0
tools:
  get:
    description: Fetch a document.
    args: {name: string}
    http: {method: GET, url: "${SERVICE_URL}/{{ name }}"}
graph:
  nodes:
    it: {tool: get, with: {name: "{{ input }}"}}
  output: {document: "{{ it }}"}
