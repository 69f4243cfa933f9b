twincast: 1
name: bad-graph
version: 1.0.0
prompt: Be helpful. # expect: conflicting-keys
tools:
  get_order:
    args: {id: string}
    http: {method: GET, url: "${SHOP_URL}/orders/{{ id }}"}
graph:
  nodes:
    item: {value: 1} # expect: invalid-name
    egg: {value: "{{ hen }}"} # expect: graph-cycle
    hen: {first: [egg]}
    dangling: {value: "{{ ordr.total }}"} # expect: unknown-path
    order: {tool: get_order, with: {id: A-1, full: true}} # expect: unknown-argument
    bare: {tool: get_order} # expect: missing-argument
    other: {tool: get_ordr} # expect: unknown-tool
    size: {route: {large: {at: order.total, minimum: 100}}}
    odd: {route: {large: {minimum: 100}}} # expect: invalid-condition
    mixed: {route: {large: {at: order.total, minimum: 1, pattern: x}}} # expect: invalid-condition
    huge: {value: 1, after: size.huge} # expect: unknown-port
    plain: {value: 1, after: order.large} # expect: unknown-port
    both: {value: 1, after: [size.large, size.otherwise]} # expect: unreachable-node
    late: {value: 1, after: nothing} # expect: unknown-node
    lone: {tool: get_order, with: {id: x}, concurrency: 2} # expect: conflicting-keys
  output: "{{ order }}"
