input: Is it red?
model: [{call: {routed: {}}}]
tools:
  routed:
    tools:
      topic: {model: [{say: It is colours.}]}
      mood: {model: [{say: calm and kind}]}
      other: {model: [{say: "No, it is green."}]}
expect: {final_output: "No, it is green."}
