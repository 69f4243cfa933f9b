# The fallback reads a file, and hands off to a model that thinks.
input: {question: The kettle came late again.}
caller: kim
files: [{name: deliveries.csv, text: "order,days\nA-1001,9\n"}]
model:
  - status: 503
    fallback: [{call: {complaints: {}}}]
tools:
  complaints:
    model: [{think: Nine days is too long., say: We are sorry. The postage will be refunded.}]
expect:
  stop_reason: completed
  final_output: We are sorry. The postage will be refunded.
