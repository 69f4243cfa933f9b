history:
  - {role: user, content: This turn is too old.}
  - {role: assistant, content: So it is.}
  - {role: user, content: My card is 4111 1111 1111 1111.}
  - {role: user, content: My order is A-1.}
  - {role: assistant, content: Noted.}
  - {role: user, content: Hello?}
  - {role: assistant, content: "Yes?"}
  - {role: user, content: Refund it.}
input: Refund it.
model:
  - call: {find-customer: {email: kim@shop.test}}
  - call: {refund: {id: A-1, amount: 200}}
  - say: That was refused.
tools:
  find-customer: {json: {name: Kim}}
approve: [false]
expect:
  tools_used: [find-customer, {name: refund, status: blocked}]
  requests:
    1.model.1: {contains: [My order is A-1., Hello?], lacks: [too old, "4111"]}
