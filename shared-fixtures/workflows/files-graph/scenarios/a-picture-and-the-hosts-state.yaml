state: {last: old.png}
input: What is it?
files: [../../files/pixel.png]
tools:
  enlarge: {file: {name: large.gif, data: R0lGODlhAP8=}}
  described: {model: [{say: One black pixel.}]}
expect:
  final_output: One black pixel.
  state: {last: large.gif}
  requests:
    2.tool.enlarge.1: {file: ../../files/pixel.png}
    3.tool.described.1/1.model.1: {contains: "data:image/gif;base64,R0lGODlhAP8=", lacks: image/png}
