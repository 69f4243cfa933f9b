input: Is billing up?
env: {STATUS_PASSWORD: open-sesame}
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
      headers: {Accept: application/json, Authorization: Basic ZGVzazpvcGVuLXNlc2FtZQ==, X-Tenant: null}
