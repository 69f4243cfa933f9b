input: Add 0.10 and 0.20 for Zoë.
model:
  - call:
      - total: {text: 0.10 and 0.20}
      - total: {text: "9.99", currency: "₩"}
      - greet: {name: " Zoë 😀 "}
  - say: 0.10 and 0.20 make 0.30 EUR.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  tools_used: [total, total, greet]
  criteria: {shorter_than_a_page: true, repeats_the_numbers: true}
  requests:
    6.model.2:
      contains:
        - '{"mean":0.15,"total":"0.30 EUR"}'
        - 9.99 ₩
        - Dear Zoë 😀, {{ this }} is no template.
