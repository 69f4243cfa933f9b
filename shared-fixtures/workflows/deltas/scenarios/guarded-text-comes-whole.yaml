input: Whom do I ask?
model: [{call: {guarded: {}}}]
tools:
  guarded: {model: [{say: Write to kim@shop.test today.}]}
expect: {stop_reason: completed}
