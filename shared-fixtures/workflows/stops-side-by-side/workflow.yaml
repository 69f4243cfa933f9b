twincast: 1
name: stops-side-by-side
version: 1.0.0
description: One pass ends the run while another needs an approval.
input_schema: {type: array, items: {type: string}}
tools:
  status:
    args: {box: string}
    http: {url: "${SHOP_URL}/boxes/{{ box }}"}
  ship:
    args: {box: string}
    http: {method: POST, url: "${SHOP_URL}/shipments"}
guards:
  - {tool: ship, approve: true}
graph:
  nodes:
    sent:
      each: input
      concurrency: 2
      graph:
        nodes:
          packed:
            tool: status
            with: {box: "{{ item }}"}
            repeat: {until: {at: last, const: packed}, max: 1}
          label: {tool: ship, with: {box: "{{ item }}"}, after: packed}
        output: "{{ label }}"
  output: "{{ sent }}"
