input: Refund it.
model:
  - call: {refund: {}}
  - say: Done.
tools:
  refund: {json: {by: fake-access-token}}
expect:
  stop_reason: completed
  tools_used: [{name: refund, status: ok}]
  requests:
    2.tool.refund.1: {headers: {authorization: Bearer fake-access-token}}
    3.model.2: {contains: "[secret]", lacks: fake-access-token}
