twincast: 1
name: wages
version: 1.0.0
description: Pays two wages, which are asked for together.
tools:
  transfer:
    args: {amount: integer, reference: string}
    http: {method: POST, url: "${BANK_URL}/transfers"}
guards:
  - {tool: transfer, approve: true}
graph:
  nodes:
    amounts: {value: [100, 200]}
    sent:
      tool: transfer
      each: amounts
      concurrency: 2
      with: {amount: "{{ item }}", reference: "{{ input }}"}
  output: "Paid {{ sent | length }}"
