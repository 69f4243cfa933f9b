input: What is this?
files:
  - name: leaf.png
    data: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPQz3YFAAGsAOAhB4z8AAAAAElFTkSuQmCC
model: [{say: That is a monstera.}]
expect:
  final_output: That is a monstera.
  requests:
    1.model.1: {contains: "data:image/png;base64,iVBORw0KGgo"}
