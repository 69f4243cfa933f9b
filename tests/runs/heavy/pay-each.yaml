twincast: 1
name: pay-each
version: 1.0.0
description: Pays each payee in turn, and then the first again.
input_schema: {type: array, items: {type: string}}
tools:
  pay:
    description: Pay one payee.
    args: {to: string}
    http: {method: POST, url: "${SHOP_URL}/payments"}
graph:
  nodes:
    paid: {each: input, tool: pay, with: {to: "{{ item }}"}, concurrency: 1, on_error: held}
    again: {tool: pay, with: {to: "{{ input[0] }}"}, after: paid}
  output: "{{ paid }}"
