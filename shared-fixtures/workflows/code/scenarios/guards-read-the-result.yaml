input: Greet them.
model:
  - call: {greet: {name: kim@example.com}}
  - say: Done.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  requests:
    4.model.2: {contains: "Dear [email],"}
