input: Is billing up?
model:
  - call: {public_getStatus: {}}
  - say: It is.
tools:
  public_getStatus: {json: {up: true}}
expect:
  stop_reason: completed
  requests:
    2.tool.public_getStatus.1:
      target: /v2/status
      headers: {Accept: application/json, X-Tenant: null}
