earlier:
  - input: Hello!
    model: [{say: Hello. How can I help?}]
  - input: Why does invoice 1042 say 57 euros?
    model: [{call: {billing: {}}}]
    tools:
      billing:
        model:
          - call: {get_invoice: {number: "1042"}}
          - say: The desk lamp was 52 euros, and the postage 5.
        tools:
          get_invoice: {json: {items: [{name: desk lamp, price: 52}], postage: 5}}
    expect: {tools_used: [billing, billing/get_invoice]}
# The customer does not give the number again. Repairs finds it in the earlier turns.
input: That lamp flickers.
model: [{call: {repairs: {}}}]
approve: [true]
tools:
  repairs:
    model:
      - call: {book_repair: {invoice: "1042", fault: It flickers.}}
      - say: A courier collects the desk lamp on Monday.
    tools:
      book_repair: {json: {collection: Monday}}
expect:
  final_output: A courier collects the desk lamp on Monday.
  tools_used: [repairs, repairs/book_repair]
  requests:
    3.tool.repairs.1/1.model.1:
      contains: [invoice 1042, The desk lamp was 52 euros, That lamp flickers.]
