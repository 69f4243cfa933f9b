twincast: 1
name: parcels
version: 1.0.0
description: Passes that write side by side, with no guard that makes them take turns.
input_schema: {type: array, items: {type: string}}
output_schema: {type: array}
tools:
  weigh:
    args: {box: string}
    http: {url: "${SHOP_URL}/weights/{{ box }}"}
  ship:
    args: {box: string}
    http: {method: POST, url: "${SHOP_URL}/shipments"}
  notify:
    args: {box: string}
    http: {url: "${SHOP_URL}/notices/{{ box }}"}
guards:
  - {tool: ship, approve: true, when: {at: box, pattern: ^gold}}
graph:
  concurrency: 2
  nodes:
    parcels:
      each: input
      concurrency: 3
      on_error: kept
      graph:
        nodes:
          weight: {tool: weigh, with: {box: "{{ item }}"}}
          label: {tool: ship, with: {box: "{{ item }}"}, after: weight}
          notice: {tool: notify, with: {box: "{{ item }}"}, after: label}
        output: "{{ notice }}"
    again: {route: {lost: {at: "parcels[0]", const: kept}}}
    retry: {tool: ship, with: {box: "{{ input[0] }}"}, after: again.lost}
  output: "{{ parcels }}"
