input: Hello
model:
  - before: [{fault: truncate, say: "This answer is cut off in the middle, and is asked for again."}]
    say: 안녕하세요 😀😀😀😀
judge: [{polite: 1}]
expect: {final_output: 안녕하세요 😀😀😀😀}
