openapi: 3.0.3
info: {title: Billing, version: 2.0.0}
servers:
  - url: https://{region}.billing.example.com/v2
    variables:
      region: {default: eu}
paths:
  /status:
    get:
      operationId: getStatus
      responses:
        200:
          description: The service is up.
          content: {application/xml: {}, application/json: {}}
  /invoices:
    get:
      operationId: listInvoices
      summary: List invoices. ${BILLING_KEY} and {{ id }} are only text here.
      parameters:
        - {name: key, in: query, required: true, schema: {type: string}}
        - {name: x-tenant, in: header, required: true, schema: {type: string}}
        - {name: X-Trace, in: header, schema: {type: string}}
        - {name: state, in: query, schema: {type: array, items: {enum: [open, paid]}}}
        - {name: $top, in: query, schema: {type: integer, minimum: 0, exclusiveMinimum: true}}
        - name: total
          in: query
          style: deepObject
          schema: {type: object, properties: {min: {type: number}, max: {type: number}}}
        - name: where
          in: query
          content: {application/json: {schema: {type: object}}}
  /invoices/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    patch:
      operationId: updateInvoice
      parameters:
        - {name: id, in: query, description: The id of the change., schema: {type: integer}}
      requestBody:
        content:
          application/merge-patch+json:
            schema: {$ref: "#/components/schemas/Invoice"}
    delete: {}
  /invoices/{id}/refunds:
    post:
      operationId: refund
      parameters:
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [reason]
              properties:
                reason: {type: string}
                lines: {type: array, items: {type: integer}}
                bank: {type: object}
  /invoices/{id}/scan:
    put:
      operationId: uploadScan
      parameters:
        - $ref: "#/components/parameters/Id"
      requestBody:
        content: {multipart/form-data: {}}
  /categories:
    put:
      operationId: setCategory
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: array, items: {$ref: "#/components/schemas/Category"}}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
  schemas:
    Record:
      required: [created]
      properties:
        created: {type: string, readOnly: true}
    Invoice:
      allOf:
        - $ref: "#/components/schemas/Record"
        - properties:
            id: {type: string}
            note: {type: string, nullable: true}
    Category:
      type: object
      required: [name]
      properties:
        name: {type: string}
        children: {type: array, items: {$ref: "#/components/schemas/Category"}}
