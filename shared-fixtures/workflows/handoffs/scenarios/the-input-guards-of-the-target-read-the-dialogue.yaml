earlier:
  - {input: My card is 4111 1111 1111 1111., model: [{say: Noted.}]}
  - {input: My password is tulip., model: [{say: Please keep that secret.}]}
input: Why 12 euros?
model: [{call: {billing: {}}}]
tools:
  billing: {model: [{say: That is the postage.}]}
expect:
  requests:
    3.tool.billing.1/1.model.1: {contains: My card is, lacks: ["4111", tulip]}
