input: Was 4111 1111 1111 1111 charged?
model: [{call: {billing: {}}}]
tools:
  billing: {model: [{say: Which invoice do you mean?}]}
expect:
  requests:
    2.tool.billing.1/1.model.1: {contains: "Was [card] charged?", lacks: "4111"}
