input: {question: "Where is my parcel?"}
caller: kim
model:
  - say: It is probably lost.
  - {say: Look for it yourself., usage: {input_tokens: 40, output_tokens: 6}}
judge: [{polite: 0.1, feedback: It is rude.}]
expect:
  stop_reason: criteria_unmet
  criteria: {no_guess: true, polite: false}
