input: Are they 1.50 and 2.50?
model:
  - say: One is 1.50.
  - say: They are 1.50 and 2.50.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  requests:
    5.model.2: {contains: ["- repeats_the_numbers:", "def main(output, input):"]}
