input: Look it up.
env: {TRACE: a&b}
model:
  - call: {get_order: {id: "a/b?c#d !'()*~ 한🎉%2e"}}
  - say: Done.
tools:
  get_order: {json: {}}
expect:
  stop_reason: completed
  requests:
    2.tool.get_order.1:
      target: /orders/a%2Fb%3Fc%23d%20%21%27%28%29%2A~%20%ED%95%9C%F0%9F%8E%89%252e?region=eu%20west&trace=a%26b
