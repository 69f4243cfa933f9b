twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
env:
  CONTACT: {secret: false}
  HIDDEN: {secret: true}
tools:
  secrets:
    args: {url: string}
    http:
      url: "{{ url }}"
      hosts: public
      headers:
        From: ${CONTACT}
        Authorization: Bearer ${TOKEN}  # expect: secret-to-any-host
        X-Declared: ${HIDDEN}  # expect: secret-to-any-host
        X-Undeclared: ${OTHER}  # expect: secret-to-any-host
      auth: {basic: {user: "${KEY}"}}  # expect: secret-to-any-host
  fixed_origin:
    http:
      url: https://example.com/a  # expect: conflicting-keys
      hosts: public
  optional:
    args: {url: {type: string, optional: true}}
    http:
      url: "{{ url }}"  # expect: optional-in-path
      hosts: public
  word:
    args: {url: string}
    http:
      url: "{{ url }}"
      hosts: any  # expect: invalid-url
  empty:
    args: {url: string}
    http:
      url: "{{ url }}"
      hosts: []  # expect: invalid-url
  entries:
    args: {url: string}
    http:
      url: "{{ url }}"
      hosts:
        - https://example.com  # expect: invalid-url
        - example.com:8443  # expect: invalid-url
        - "*"  # expect: invalid-url
        - 10.0.0.1  # expect: literal-address
