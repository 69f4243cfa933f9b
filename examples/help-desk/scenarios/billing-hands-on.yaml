input: I will not pay invoice 1042. The lamp came broken.
model: [{call: {billing: {}}}]
tools:
  billing:
    model:
      - call: {get_invoice: {number: "1042"}}
      - call: {repairs: {}}
    tools:
      get_invoice: {json: {items: [{name: desk lamp, price: 52}], postage: 5}}
      repairs: {model: [{say: I am sorry. What is wrong with the desk lamp?}]}
expect:
  final_output: I am sorry. What is wrong with the desk lamp?
  tools_used: [billing, billing/get_invoice, billing/repairs]
  requests:
    # Repairs is told what billing has looked up, and is not offered the way back.
    2.tool.billing.1/4.tool.repairs.1/1.model.1: {contains: desk lamp, lacks: '"name":"billing"'}
