twincast: 1
name: letters
version: 1.0.0
description: Puts one note into each item of two lists, as a new text and as it is.
input_schema:
  type: object
  properties: {note: {type: string}, written: {type: array}, shared: {type: array}}
graph:
  nodes:
    written: {each: input.written, value: "{{ item }}: {{ input.note }}"}
    shared: {each: input.shared, value: "{{ input.note }}"}
  output: {written: "{{ written }}", shared: "{{ shared }}"}
