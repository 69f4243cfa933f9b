twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
tools:
  find:
    args:
      id: {type: string, optional: true}
      count: integr  # expect: invalid-schema
    http:
      url: ${API}/orders/{{ id }}  # expect: optional-in-path
      query:
        a: "{{ idd }}"  # expect: unknown-path
        b: "{{ id.length }}"  # expect: unknown-path
        c: "{{ id | jsn }}"  # expect: template-syntax
        d: "{{ id"  # expect: template-syntax
        e: "{{ run.user }}"  # expect: unknown-path
        "{{ id }}": f  # expect: template-syntax
      headers:
        X-Pasted: "a\u00a0b"  # expect: invalid-header
        Accept: text/plain
        accept: text/html  # expect: invalid-header
        Host: example.com  # expect: invalid-header
      body: {a: 1}  # expect: conflicting-keys
    select:
      each: items
      values: "{{ item }}"  # expect: unknown-key
  no kind:  # expect: unknown-kind
    description: Does nothing.
  shouted:
    HTTP: {url: "${API}"}  # expect: unknown-key
  주문:  # expect: invalid-name
    http: {url: "${API}"}
