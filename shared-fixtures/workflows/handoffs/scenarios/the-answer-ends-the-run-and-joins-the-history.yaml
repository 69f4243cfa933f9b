earlier:
  - input: Why 12 euros?
    model: [{call: {billing: {}}}]
    tools:
      billing: {model: [{say: That is the postage.}]}
    expect: {final_output: That is the postage., tools_used: [billing]}
input: The lamp broke.
model: [{call: {repairs: {}}}]
tools:
  repairs: {model: [{say: Write to fix@example.com.}]}
expect:
  final_output: Write to [email].
  requests:
    3.tool.repairs.1/1.model.1:
      contains: [Why 12 euros?, That is the postage., The lamp broke.]
      lacks: Greet the user
