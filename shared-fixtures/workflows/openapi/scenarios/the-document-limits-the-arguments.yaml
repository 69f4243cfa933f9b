input: Try what is not allowed.
model:
  - call:
      - listInvoices: {x-tenant: other}
      - listInvoices: {key: mine}
      - listInvoices: {top: 0}
      - updateInvoice: {id: A-1, created: today}
      - setCategory: {body: [{name: a, children: [{children: []}]}]}
  - say: None of it is.
expect:
  stop_reason: completed
  tools_used:
    - {name: listInvoices, status: invalid}
    - {name: listInvoices, status: invalid}
    - {name: listInvoices, status: invalid}
    - {name: updateInvoice, status: invalid}
    - {name: setCategory, status: invalid}
