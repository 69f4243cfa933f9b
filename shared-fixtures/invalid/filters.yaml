twincast: 1
name: desk
version: 1.0.0
input_schema:
  type: object
  properties: {count: {type: integer}, name: {type: [string, "null"]}, tags: {type: array}}
tools:
  find:
    args: {key: string}
    http:
      method: GET
      url: ${SHOP_URL}/find
      headers:
        Authorization: "{{ key | default('hunter2') }}"  # expect: literal-credential
graph:
  nodes:
    a: {value: "{{ input.name | upper }}"}  # expect: template-syntax
    b: {value: "{{ input.count | length }}"}  # expect: wrong-type
    c: {value: "{{ input.name | join(',') }}"}  # expect: wrong-type
    d: {value: "{{ input.tags | length | join(',') }}"}  # expect: wrong-type
    e: {value: "{{ input.tags | join(1) }}"}  # expect: template-syntax
    f: {value: "{{ input.tags | join(', ) }}"}  # expect: template-syntax
    g: {value: "{{ input.name | default(input.count) }}"}  # expect: template-syntax
    h: {value: "{{ input.name | default('a', true) }}"}  # expect: template-syntax
    i: {value: "{{ input.name | default }}"}  # expect: template-syntax
    j: {value: "{{ input.name | length(2) }}"}  # expect: template-syntax
    k: {value: "{{ input.name | length > 2 }}"}  # expect: template-syntax
    l: {value: "{{ input.name | default('${NAME}') }}"}  # expect: variable-in-frozen
    m: {each: input.tags | length, value: 1}  # expect: wrong-type
    n: {value: "{{ input.count | default(1e999) }}"}  # expect: template-syntax
  output: "{{ a }}"
