twincast: 1
name: openapi-tools
version: 1.0.0
description: How the operations of an OpenAPI document become requests.
model:
  provider: openai-compatible
  name: scripted
  base_url: ${LLM_URL}
prompt: Use the tools.
tools:
  billing:
    openapi:
      file: billing.yaml
      base_url: ${BILLING_URL}/v2/
      operations: [listInvoices, updateInvoice, refund, setCategory, "DELETE /invoices/{id}"]
      query: {key: "${BILLING_KEY}"}
      headers: {X-Tenant: acme}
  status:
    openapi:
      file: billing.yaml
      operations: [getStatus]
      prefix: public_
