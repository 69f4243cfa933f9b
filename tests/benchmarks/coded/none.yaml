twincast: 1
name: coded
version: 1.0.0
description: Gives the answer of its neighbours, without code.
graph:
  nodes:
    summary: {value: '{"most":"Tea","total":"7.50","days":30}'}
  output: "{{ summary }}"
