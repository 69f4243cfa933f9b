input: Say it.
model:
  - say: This answer goes on and on, well past the eighty characters that one line can hold.
  - say: Short.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  requests:
    4.model.2: {contains: Keep to one line., lacks: output.length}
