input: Is it paid?
model: [{call: {routed: {}}}]
tools:
  routed:
    tools:
      topic: {model: [{say: It is billing.}]}
      mood: {model: [{say: calm and kind}]}
      billed: {model: [{say: "Yes, it is paid."}]}
expect: {final_output: "Yes, it is paid."}
