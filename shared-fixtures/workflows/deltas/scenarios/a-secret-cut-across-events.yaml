input: What is the key?
model: [{say: "It is ${LLM_KEY}, not fake-LLM"}]
judge: [{polite: 1}]
expect: {final_output: "It is [secret], not fake-LLM"}
