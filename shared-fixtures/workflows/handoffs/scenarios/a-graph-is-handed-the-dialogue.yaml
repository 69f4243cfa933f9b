input: The lamp for 20 euros came broken.
model: [{call: {claims: {input: {amount: 20}}}}]
tools:
  claims:
    tools:
      accept: {model: [{say: Accepted.}]}
expect:
  final_output: Accepted.
  requests:
    2.tool.claims.1/1.node.accept.1/1.tool.accept.1/1.model.1: {contains: came broken}
