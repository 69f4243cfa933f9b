twincast: 1
name: side-by-side
version: 1.0.0
description: Independent nodes run at once, and see what they would see one at a time.
state:
  price: {type: number, default: 0}
  address: string
input_schema:
  type: object
  properties: {id: {type: string}, rush: {type: boolean}, boxes: {type: array}}
  required: [id, boxes]
tools:
  look_up:
    args: {what: string}
    http: {method: GET, url: "${SHOP_URL}/{{ what }}"}
  weigh:
    args: {box: string}
    http: {method: GET, url: "${SHOP_URL}/weights/{{ box }}"}
  ship:
    args: {box: string}
    http: {method: POST, url: "${SHOP_URL}/shipments"}
  check_address:
    http: {method: GET, url: "${SHOP_URL}/address"}
guards:
  - {tool: ship, only_after: check_address}
  - {tool: ship, max_calls: 2}
  - {tool: ship, approve: true, when: {at: box, const: gold}}
limits: {tool_calls: 14}
graph:
  concurrency: 3
  nodes:
    id: {value: "{{ input.id }}"}
    speed: {route: {rush: {at: input.rush, const: true}}}
    order: {tool: look_up, with: {what: "order-{{ id }}"}}
    customer: {tool: look_up, with: {what: "customer-{{ order.customer }}"}}
    courier: {tool: look_up, with: {what: courier}, after: speed.rush}
    before: {value: "{{ run.state.price }}"}
    stock:
      graph:
        nodes:
          found: {tool: look_up, with: {what: "stock-{{ id }}"}}
          keep: {set: {price: "{{ found.price }}"}}
        output: "{{ found }}"
    address: {tool: check_address}
    note: {set: {address: "{{ address }}"}}
    later: {value: "{{ run.state.price }}"}
    sent:
      each: input.boxes
      concurrency: 4
      on_error: "kept {{ item }}"
      graph:
        nodes:
          weight: {tool: weigh, with: {box: "{{ item }}"}}
          label: {tool: ship, with: {box: "{{ item }}"}, after: weight}
          express: {value: express, after: speed.rush}
        output: "{{ label }} {{ express | default('slow') }}"
  output:
    customer: "{{ customer }}"
    courier: "{{ courier }}"
    prices: ["{{ before }}", "{{ later }}"]
    sent: "{{ sent }}"
    address: "{{ run.state.address }}"
