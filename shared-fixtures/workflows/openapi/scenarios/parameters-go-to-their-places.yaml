input: Which invoices are open?
model:
  - call:
      listInvoices: {state: [open, paid], top: 5, total: {min: 1.5}, where: {a: 1}, X-Trace: t-1}
  - say: None.
tools:
  listInvoices: {json: []}
expect:
  stop_reason: completed
  requests:
    1.model.1:
      contains: "$${BILLING_KEY} and {{ id }} are only text here."
      lacks: ${BILLING_KEY}
    2.tool.listInvoices.1:
      method: GET
      target: /v2/invoices?key=${BILLING_KEY}&state=open&state=paid&%24top=5&total%5Bmin%5D=1.5&where=%7B%22a%22%3A1%7D
      headers: {X-Tenant: acme, X-Trace: t-1}
