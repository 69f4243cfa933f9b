twincast: 1
name: settle
version: 1.0.0
description: Reads an invoice, and pays it.
tools:
  read:
    description: Read an invoice.
    args: {id: string}
    http: {method: GET, url: "${SHOP_URL}/invoices/{{ id }}"}
  pay:
    description: Pay an invoice.
    args: {id: string}
    http: {method: POST, url: "${SHOP_URL}/payments"}
graph:
  nodes:
    invoice: {tool: read, with: {id: "{{ input }}"}}
    paid: {tool: pay, with: {id: "{{ input }}"}, after: invoice, on_error: unpaid}
  output: "{{ paid }}"
guards:
  - {tool: pay, approve: true}
