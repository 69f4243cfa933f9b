input: Who am I?
model:
  - call:
      - find-customer: {email: kim@shop.test, filter: {__proto__: 9007199254740993, "10": 1e21, "2": 😀}}
      - find-customer: {email: lee@shop.test}
      - find-customer: {email: nobody@shop.test}
      - find-customer: {email: 7}
  - say: You are Kim.
tools:
  find-customer:
    - {json: {id: 18446744073709551616, card: 4111 1111 1111 1111, key: "${LLM_KEY}"}, delay: 0.05}
    - text: 이 고객
    - {}
expect:
  stop_reason: completed
  tools_used: [find-customer, find-customer, find-customer, {name: find-customer, status: invalid}]
  requests:
    2.tool.find-customer.1:
      target: /find-customer
      body: {email: kim@shop.test, filter: {__proto__: 9007199254740993, "10": 1e21, "2": 😀}}
    5.model.2:
      contains: ["18446744073709551616", 이 고객]
      lacks: ["4111", "${LLM_KEY}"]
