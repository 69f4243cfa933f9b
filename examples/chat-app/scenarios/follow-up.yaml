history:
  - {role: user, content: Do you have ferns?}
  - {role: assistant, content: We have seven Boston ferns.}
input: Do they need much light?
model: [{say: "No, they like the shade."}]
expect:
  stop_reason: completed
  requests:
    1.model.1: {contains: We have seven Boston ferns.}
