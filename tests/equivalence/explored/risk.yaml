twincast: 1
name: risk
version: 1.0.0
description: Rates a payment.
input_schema:
  type: object
  properties:
    country: {type: string, minLength: 2, maxLength: 2}
    payees: {type: array, items: {type: string}}
  required: [country, payees]
tools:
  screen:
    args: {name: string}
    http: {method: GET, url: "${BANK_URL}/screening"}
    select: {score: "{{ result.matches[0].score }}", details: "{{ result.raw | parse }}"}
graph:
  nodes:
    abroad: {route: {home: {at: input.country, enum: [KR]}}}
    screened: {each: input.payees, tool: screen, with: {name: "{{ item }}"}, after: abroad.otherwise}
    rating:
      route:
        listed: {at: "screened[*].details.list", contains: {const: sanctions}}
        close: {at: "screened[*].score", contains: {type: number, exclusiveMinimum: 0.8, maximum: 0.9}}
    rated: {first: [rating, abroad]}
  output: "{{ rated }}"
