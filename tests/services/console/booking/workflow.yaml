twincast: 1
name: booking
version: 1.0.0
description: Gives back what its form was filled with.
input_schema:
  type: object
  additionalProperties: false
  required: [account]
  properties:
    account: {type: integer, description: The account's number}
    seats: {type: integer, title: Seats, minimum: 1, maximum: 10, default: 2}
    note: {type: [string, "null"]}
    urgent: {type: boolean}
    meals: {type: array, title: Meals, items: {enum: [vegan, halal, 한식]}}
    address:
      anyOf: [{$ref: "#/$defs/address"}, {type: "null"}]
    guests:
      type: array
      items:
        type: object
        required: [name]
        properties: {name: {type: string}, age: {type: integer, minimum: 0}}
    payment:
      oneOf:
        - properties: {by: {const: card}, months: {type: integer, maximum: 12}}
          required: [by]
        - properties: {by: {const: invoice}, company: {type: string}}
          required: [by, company]
    referrer: {$ref: "#/$defs/referrer"}
    refund: {type: object, properties: {notify: {type: boolean, default: true}}}
    extra: {}
    last: {type: string, title: Last words}
  $defs:
    address:
      type: object
      title: Address
      required: [city]
      properties:
        city: {type: string, title: City}
        zip: {type: string, title: Postcode, pattern: '^\d{5}$'}
        country: {type: string, default: KR}
    referrer:
      type: object
      properties: {code: {type: string}, referrer: {$ref: "#/$defs/referrer"}}
output_schema: {type: object}
graph:
  nodes:
    size: {route: {large: {at: input.account, minimum: 100}}}
  output: "{{ input }}"
