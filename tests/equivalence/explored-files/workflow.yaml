twincast: 1
name: explored-files
version: 1.0.0
description: A graph in which every port and call needs the right file.
model: {provider: anthropic, name: claude, base_url: "${CLAUDE_URL}", stream: true}
files: {accept: [image/png, text/csv, font/*], max: 2}
tools:
  convert:
    args: {picture: file}
    http: {method: POST, url: "${SHOP_URL}/convert", raw: "{{ picture }}"}
  split:
    args: {table: file}
    host: true
  archive:
    args: {parts: {type: array, items: {type: file}, minItems: 1}}
    http: {method: POST, url: "${SHOP_URL}/archive", multipart: {part: "{{ parts }}"}}
    artifact: true
graph:
  nodes:
    kind:
      route:
        none: {not: {at: "run.files[0]"}}
        table: {at: "run.files[0].media_type", const: text/csv}
        large: {at: "run.files[0].size", minimum: 5000}
    parts: {tool: split, with: {table: "{{ run.files[0] }}"}, after: kind.table}
    archived: {tool: archive, with: {parts: "{{ parts.pages }}"}}
    converted: {tool: convert, with: {picture: "{{ run.files[0] }}"}, after: kind.otherwise}
    described: {prompt: Describe it., input: "{{ input }}", files: "{{ converted }}"}
    answer: {first: [described, kind]}
  output: "{{ answer }}"
