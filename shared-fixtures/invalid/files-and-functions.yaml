twincast: 1
name: desk
version: 1.0.0
model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
files:
  accept:
    - Image/JPG
    - .PDF
    - pictures  # expect: invalid-value
    - image/p*  # expect: invalid-value
tools:
  lent: {host: false}  # expect: invalid-value
  named: {host: find_customer}  # expect: invalid-value
  unplaced:
    args: {scan: file}
    http: {method: POST, url: "${SHOP_URL}/scans"}  # expect: missing-key
  from_disk:
    http: {method: PUT, url: "${SHOP_URL}/scans", raw: scan.pdf}  # expect: wrong-type
  text_as_file:
    args: {note: string}
    http: {method: PUT, url: "${SHOP_URL}/scans", raw: "{{ note }}"}  # expect: wrong-type
  part_of_a_file:
    artifact: true
    http: {url: "${SHOP_URL}/export"}
    select: "{{ rows }}"  # expect: conflicting-keys
  two_bodies:
    args: {scan: file}
    http:
      method: POST
      url: ${SHOP_URL}/scans
      headers: {Content-Type: multipart/form-data}  # expect: conflicting-keys
      body: {}
      multipart: {scan: "{{ scan }}"}  # expect: conflicting-keys
graph:
  nodes:
    read: {prompt: Read., input: "{{ input }}", files: "{{ input }}"}  # expect: wrong-type
    size: {value: "{{ run.files[0].bytes }}"}  # expect: unknown-path
  output: "{{ read }}"
