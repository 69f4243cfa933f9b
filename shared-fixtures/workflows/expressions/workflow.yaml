twincast: 1
name: expressions
version: 1.0.0
description: Filters, and conditions that compare two values.
input_schema:
  type: object
  properties:
    tags: {type: array, items: {type: string}}
    region: {type: string}
    budget: {type: number}
  required: [tags]
tools:
  search:
    args:
      tags: {type: array, items: {type: string}}
      region: {type: string, optional: true}
    http:
      method: GET
      url: "${SHOP_URL}/search?tags={{ tags | join('&') }}"
      headers: {X-Region: "{{ region | default('eu') }}"}
graph:
  nodes:
    found: {tool: search, with: {tags: "{{ input.tags }}", region: "{{ input.region }}"}}
    sizes: {each: "found.items | default([])", value: "{{ item.name | length | default(-1) }}"}
  output:
    lines: "{{ found.items[*].name | join('\n') }}"
    marks: '{{ input.tags | join(" |)}}\t") }}'
    summary: "{{ found.items | length | default('no') }} found, {{ found.note | default('no note') }}"
    sizes: "{{ sizes }}"
