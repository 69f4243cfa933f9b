twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
env:
  TENANT: {scope: caller}
tools:
  whole:
    args: {id: string}
    http: {url: '{{ id }}'}  # expect: origin-from-run
  host:
    args: {id: string}
    http: {url: 'https://{{ id }}.example.com/a'}  # expect: origin-from-run
  glued:
    args: {id: string}
    http: {url: '${API}{{ id }}'}  # expect: origin-from-run
  suffix:
    args: {id: string}
    http: {url: '${API}.example.com/a'}  # expect: invalid-url
  caller:
    args: {id: string}
    http: {url: 'https://${TENANT}.example.com/a'}  # expect: caller-scope
  scheme:
    args: {id: string}
    http: {url: 'ftp://example.com/a'}  # expect: invalid-url
  port:
    args: {id: string}
    http: {url: 'https://example.com:99999/a'}  # expect: invalid-url
  dots:
    args: {id: string}
    http: {url: '${API}/a/../b'}  # expect: invalid-url
  fragment:
    args: {id: string}
    http: {url: '${API}/a#b'}  # expect: invalid-url
  shell:
    args: {id: string}
    http: {url: '${API:-x}/a'}  # expect: template-syntax
