input: Why 12 euros?
model: [{call: {billing: {}}}, {say: Billing is closed.}]
tools:
  billing: {model: [{status: 400}]}
expect:
  final_output: Billing is closed.
  tools_used: [{name: billing, status: error}]
