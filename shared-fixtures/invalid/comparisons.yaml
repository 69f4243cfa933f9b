twincast: 1
name: desk
version: 1.0.0
input_schema:
  type: object
  properties: {count: {type: integer}, name: {type: string}, tags: {type: array}}
graph:
  nodes:
    pick:
      route:
        a: {at: input.name, pattern: "^{{ input.name }}"}  # expect: invalid-condition
        b: {at: input.tags, contains: "{{ input }}"}  # expect: invalid-condition
        c: {at: input, required: "{{ input.tags }}"}  # expect: invalid-condition
        d: {at: input.count, minimum: "{{ input.name }}"}  # expect: wrong-type
        e: {at: input.count, not: {maximum: "{{ inptu.count }}"}}  # expect: unknown-path
        f: {at: input.count, minimum: "1{{ input.count }}"}  # expect: template-syntax
        g: {at: input.tags | length, minItems: 1}  # expect: invalid-condition
        h: {at: input.tags | size, minimum: 1}  # expect: template-syntax
        i: {at: input.name, enum: "{{ input.tags }}", nullable: true}  # expect: invalid-condition
        j: {at: input.name, const: "{{ inptu.name }}"}  # expect: literal-placeholder
        k: {at: input.name, enum: ["Dear {{ input.name }}"]}  # expect: literal-placeholder
  output: "{{ pick }}"
