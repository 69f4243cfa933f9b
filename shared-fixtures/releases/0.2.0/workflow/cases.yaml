openapi: 3.1.0
info: {title: Cases, version: "1"}
paths:
  /cases:
    get:
      operationId: count_cases
      summary: Count the cases by reason.
      parameters:
        - {name: month, in: query, schema: {type: string}}
      responses:
        "200": {description: The counts.}
    post:
      operationId: open_case
      summary: Open a case for an order.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {order: {type: string}}, required: [order]}
      responses:
        "201": {description: The new case.}
