input: Renumber invoice a/1, then remove it.
model:
  - call: {updateInvoice: {id: a/1, query_id: 7, body_id: b-2, note: null}}
  - call: {delete_invoices_id: {id: b-2}}
  - say: Done.
tools:
  updateInvoice: {json: {}}
  delete_invoices_id: {status: 204}
expect:
  stop_reason: completed
  requests:
    2.tool.updateInvoice.1:
      method: PATCH
      target: /v2/invoices/a%2F1?key=${BILLING_KEY}&id=7
      headers: {Content-Type: application/merge-patch+json}
      body: '{"id":"b-2","note":null}'
    4.tool.delete_invoices_id.1:
      method: DELETE
      target: /v2/invoices/b-2?key=${BILLING_KEY}
      headers: {Content-Type: null}
