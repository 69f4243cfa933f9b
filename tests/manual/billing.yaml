openapi: 3.1.0
info: {title: Billing, version: "1"}
paths:
  /invoices:
    get: {operationId: listInvoices, summary: List the invoices.}
  /invoices/{id}:
    delete:
      summary: Delete an invoice.
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
