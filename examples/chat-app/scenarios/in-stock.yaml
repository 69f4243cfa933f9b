input: Do you have ferns?
model:
  - call: {check_stock: {name: fern}}
  - say: We have seven Boston ferns, at 14 euros each.
tools:
  check_stock:
    json: [{name: Boston fern, price: 14, in_stock: 7}]
expect:
  final_output: We have seven Boston ferns, at 14 euros each.
  tools_used: [check_stock]
