twincast: 1
name: quoted
version: 1.0.0
model:
  provider: openai-compatible
  name: scripted
  base_url: ${SERVICE_URL}/v1
env:
  AUTH: {secret: true}
  BASIC: {secret: true}
  COOKIE: {secret: true}
  HOOK_URL: {secret: true}
  KEY: {secret: true}
prompt: Follow the plan.
tools:
  token:
    description: Is told that its token is invalid.
    http: {url: "${SERVICE_URL}/token", headers: {Authorization: "${AUTH}"}}
  password:
    description: Is told that its password is wrong.
    http: {url: "${SERVICE_URL}/password", headers: {Authorization: "${BASIC}"}}
  hook:
    description: Gets a page that quotes its path.
    http: {url: "${HOOK_URL}"}
  cookie:
    description: Is told that its session has expired.
    http: {url: "${SERVICE_URL}/cookie", headers: {Cookie: "${COOKIE}"}}
  key:
    description: Gets a page that quotes its key.
    http: {url: "${SERVICE_URL}/key", headers: {X-Key: "${KEY}"}}
  proxied:
    description: Gets the proxy's error page.
    http: {url: "http://orders.test/proxied"}
  page:
    description: Reads the page that the model chooses.
    args: {url: string}
    http: {url: "{{ url }}", hosts: public}
