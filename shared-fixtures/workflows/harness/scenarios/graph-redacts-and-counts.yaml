input: Pay.
model:
  - call:
      payouts:
        input:
          - {to: IN1 ARG1 RES1 OUT1, amount: 1}
          - {to: offshore, amount: 1}
          - {to: Kim, amount: 1}
          - {to: Kim, amount: 1}
          - {to: Kim, amount: 2}
          - {to: Kim, amount: 3}
          - {to: Kim, amount: 4}
  - say: Paid some.
tools:
  payouts:
    tools:
      pay: [{text: IN2 ARG2 RES2 OUT2}, {text: one}, {text: two}, {text: three}]
      close_books: {text: closed}
expect:
  requests:
    2.tool.payouts.1/1.tool.pay.1: {body: {to: <in> <arg> RES1 OUT1, amount: 1}}
    3.model.2: {contains: '["IN2 ARG2 <res> <out>","held","one","held","two","three","held"]'}
