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
    least: {type: integer}
  required: [tags]
tools:
  search:
    args:
      tags: {type: array, items: {type: string}}
      region: {type: string, optional: true}
    http:
      method: GET
      url: "${SHOP_URL}/{{ region | default('all') }}/search?tags={{ tags | join('&') }}"
      headers: {X-Region: "{{ region | default('eu') }}"}
  transfer:
    args: {from: string, to: string}
    http: {method: POST, url: "${SHOP_URL}/transfers"}
  next_page:
    http: {method: GET, url: "${SHOP_URL}/pages"}
guards:
  - {approve: true, tool: transfer, when: {at: to, not: {const: "{{ from }}"}}}
graph:
  nodes:
    found: {tool: search, with: {tags: "{{ input.tags }}", region: "{{ input.region }}"}}
    sizes: {each: "found.items | default([])", value: "{{ item.name | length | default(-1) }}"}
    choice:
      route:
        dear: {at: found.price, exclusiveMinimum: "{{ input.budget }}"}
        few: {at: found.items | length, exclusiveMaximum: "{{ input.least }}"}
        packed: {at: found.count, multipleOf: "{{ found.pack }}"}
        tagged: {at: found.tag, enum: "{{ input.tags }}"}
        local: {at: found.regions, contains: {enum: [world, "{{ input.region }}"]}}
        short: {at: found.code | parse, maxItems: "{{ input.tags | length }}"}
        braces: {at: found.tag, const: '\{{ input.region }}'}
    moved: {tool: transfer, with: {from: "{{ found.from }}", to: "{{ found.to }}"}, after: choice.dear}
    pages:
      tool: next_page
      repeat: {until: {at: last.page, minimum: "{{ last.pages }}"}, max: 3}
      after: choice.few
  output:
    port: "{{ choice }}"
    lines: "{{ found.items[*].name | join('\n') }}"
    marks: '{{ input.tags | join(" |)}}\t") }}'
    summary: "{{ found.items | length | default('no') }} found, {{ found.note | default('no note') }}"
    sizes: "{{ sizes }}"
