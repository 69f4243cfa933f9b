twincast: 1
name: letters
version: 1.0.0
description: Puts one note into each item of three lists, in a new text, as it is and in an object.
input_schema:
  type: object
  properties: {note: {type: string}, written: {type: array}, shared: {type: array}, held: {}}
graph:
  nodes:
    written: {each: input.written, value: "{{ item }}: {{ input.note }}"}
    shared: {each: input.shared, value: "{{ input.note }}"}
    held: {each: input.held, value: "{{ input }}"}
  output: {written: "{{ written }}", shared: "{{ shared }}", held: "{{ held | json }}"}
