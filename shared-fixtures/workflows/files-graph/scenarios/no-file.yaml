state: {last: old.png}
input: What is it?
expect:
  final_output: Send a file. The last was old.png.
  state: {last: old.png}
