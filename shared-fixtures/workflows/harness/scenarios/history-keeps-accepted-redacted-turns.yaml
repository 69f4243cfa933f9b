earlier:
  - {input: The oldest., model: [{say: Forgotten.}]}
  - input: 저는kim@example.com입니다
    model: [{call: {get_order: {id: A-1}}}, {say: Hello from EMP-1234.}]
    tools: {get_order: {text: shipped}}
  - {input: My password is hunter2}
  - {input: And yours?, model: [{say: My password is hunter2}]}
  - {input: Is it so?, model: [{say: Perhaps.}]}
  - {input: Thanks., model: [{say: Welcome.}]}
input: Bye.
model: [{say: Bye.}]
expect:
  requests:
    2.model.1:
      contains: >-
        "messages":[{"content":"Help with orders.","role":"system"},{"content":"저는[email]입니다","role":"user"},{"content":"Hello
        from [$& staff].","role":"assistant"},{"content":"Thanks.","role":"user"},{"content":"Welcome.","role":"assistant"},{"content":"Bye.","role":"user"}]
