input: The lamp broke. Must I pay?
model: [{call: {billing: {}}}]
tools:
  billing:
    model: [{call: {repairs: {input: It broke.}}}]
    tools:
      repairs: {model: [{say: No.}]}
expect:
  final_output: No.
  tools_used: [billing, billing/repairs]
  requests:
    2.tool.billing.1/1.model.1: {contains: '"name":"repairs"', lacks: front_desk}
    2.tool.billing.1/2.tool.repairs.1/1.model.1: {contains: ['{"input":"It broke."}', 'Must I pay?","role":"user"}]'], lacks: '"tools"'}
