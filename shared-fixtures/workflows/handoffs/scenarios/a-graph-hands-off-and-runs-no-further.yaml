input: The piano for 900 euros came broken.
model: [{call: {claims: {input: {amount: 900}}}}]
tools:
  claims:
    tools:
      expert: {model: [{say: We will look at it.}]}
expect:
  final_output: We will look at it.
  tools_used: [claims, claims/expert]
  requests:
    2.tool.claims.1/1.node.escalate.1/1.tool.expert.1/1.model.1:
      contains: [The piano, Decide on 900.]
