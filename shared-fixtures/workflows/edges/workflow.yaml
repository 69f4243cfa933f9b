twincast: 1
name: edges
version: 1.0.0
description: Rare endings, repeated writes and budgets that are met exactly. `case` chooses the part.
state:
  absent: string
  note: string
input_schema:
  type: object
  properties: {case: {type: string}, text: {type: string}, items: {type: array}}
  required: [case]
tools:
  read:
    http: {method: GET, url: "${SHOP_URL}/read"}
  pay:
    args: {to: string}
    http: {method: POST, url: "${SHOP_URL}/payments"}
  export:
    http: {method: GET, url: "${SHOP_URL}/export"}
    artifact: true
  clerk: {workflow: clerk.yaml}
  narrow: {workflow: narrow.yaml}
  by_tokens: {workflow: by-tokens.yaml}
  by_cost: {workflow: by-cost.yaml}
  by_steps: {workflow: by-steps.yaml}
guards:
  - {deny: secret-plan, check: output}
  - {redact: {pattern: 'EMP-\d{4}'}, check: output}
graph:
  nodes:
    case:
      route:
        read: {at: input.case, const: read}
        pay: {at: input.case, const: pay}
        export: {at: input.case, const: export}
        clerk: {at: input.case, const: clerk}
        narrow: {at: input.case, const: narrow}
        tokens: {at: input.case, const: tokens}
        cost: {at: input.case, const: cost}
        steps: {at: input.case, const: steps}
        block: {at: input.case, const: block}
        output: {at: input.case, const: output}
        note: {at: input.case, const: note}
        huge: {at: input.case, const: huge}
    found: {after: case.read, each: input.items, tool: read, with: {}}
    paid: {after: case.pay, each: input.items, tool: pay, with: {to: "{{ item }}"}, on_error: lost}
    again: {after: paid, tool: pay, with: {to: "{{ input.items[0] }}"}, on_error: lost}
    exported: {after: case.export, tool: export, with: {}}
    said: {after: case.clerk, tool: clerk, with: {input: "{{ input.text }}"}}
    fitted:
      after: case.narrow
      each: input.items
      tool: narrow
      with: {input: "{{ item }}"}
      on_error: too long
    counted: {after: case.tokens, tool: by_tokens, with: {input: "{{ input.items }}"}}
    priced: {after: case.cost, tool: by_cost, with: {input: "{{ input.items }}"}}
    stepped: {after: case.steps, tool: by_steps, with: {input: "{{ input.items }}"}}
    inner:
      after: case.block
      graph:
        nodes:
          given: {value: "{{ input.text }}"}
        output: "{{ given | parse }}"
    text: {after: case.output, value: "{{ input.text }}"}
    long: {after: case.note, each: input.items, value: "{{ input.items | json }}"}
    noted: {set: {absent: "{{ input.text }}", note: "{{ long | join('') }}"}}
    large: {after: case.huge, each: input.items, value: "{{ input.items | json }}"}
    joined: {value: "{{ large | join('') }}"}
    copies: {each: input.items, value: {inside: ["{{ joined }}"]}}
    count: {value: "{{ copies | length }}"}
    answer:
      first: [found, again, exported, said, fitted, counted, priced, stepped, inner, text, noted, count]
  output: "{{ answer | parse }}"
