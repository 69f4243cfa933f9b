input: Why 12 euros?
model: [{call: [{billing: {}}, {get_customer: {}}, {repairs: {}}]}]
tools:
  get_customer: {text: Kim of Busan}
  billing: {model: [{say: That is the postage.}]}
expect:
  tools_used: [get_customer, billing]
  requests:
    3.tool.billing.1/1.model.1: {contains: Kim of Busan, lacks: tool_result}
