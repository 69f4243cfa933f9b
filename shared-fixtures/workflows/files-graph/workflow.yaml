twincast: 1
name: files-graph
version: 1.0.0
description: A graph that routes by a file, and passes files to code, functions, services and a model.
model: {provider: openai-compatible, name: chat, base_url: "${LLM_URL}", stream: true}
files: {accept: [image/png, .csv], max: 1}
state:
  last: {type: string, default: nothing}
tools:
  enlarge:
    args: {picture: file}
    http: {method: POST, url: "${SHOP_URL}/enlarge", raw: "{{ picture }}"}
  publish:
    args: {table: file}
    host: true
    artifact: true
graph:
  nodes:
    kind:
      route:
        none: {not: {at: "run.files[0]"}}
        table: {at: "run.files[0].media_type", const: text/csv}
    asking: {value: "Send a file. The last was {{ run.state.last }}.", after: kind.none}
    shouted:
      javascript: |
        export function main({ table }) {
          return { name: `loud-${table.name}`, media_type: "text/csv", text: table.text.toUpperCase() };
        }
      with: {table: "{{ run.files[0] }}"}
      after: kind.table
    published: {tool: publish, with: {table: "{{ shouted }}"}}
    counted: {prompt: Count the rows., input: "{{ input }}", files: "{{ shouted }}", after: published}
    large: {tool: enlarge, with: {picture: "{{ run.files[0] }}"}, after: kind.otherwise}
    described: {prompt: Describe the picture., input: "{{ input }}", files: "{{ large }}"}
    noted: {set: {last: "{{ large.name }}"}}
    answer: {first: [asking, counted, described]}
  output: "{{ answer }}"
