input: Who am I?
model:
  - call: {find-customer: {email: kim@shop.test}}
tools:
  find-customer: {fault: cancel}
expect: {stop_reason: cancelled}
