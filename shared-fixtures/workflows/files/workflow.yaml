twincast: 1
name: attached-files
version: 1.0.0
description: An agent that is given files, sends them on and gets others back, in all three APIs.
model: {provider: openai-compatible, name: chat, base_url: "${LLM_URL}", api_key: "${LLM_KEY}"}
prompt: Look.
files: {accept: [image/*, application/pdf, text/*], max: 3}
tools:
  upload:
    description: Upload documents.
    args: {documents: {type: array, items: {type: file}}, note: string}
    http:
      method: POST
      url: ${SHOP_URL}/uploads
      multipart: {note: "{{ note }}", document: "{{ documents }}"}
  store:
    description: Store one file.
    args: {document: file}
    http: {method: PUT, url: "${SHOP_URL}/store", raw: "{{ document }}"}
  chart:
    description: Draw a chart.
    http: {url: "${SHOP_URL}/chart"}
  export:
    description: Give the user a document.
    http: {url: "${SHOP_URL}/export"}
    artifact: true
  messages: {workflow: messages.yaml, handoff: true}
  responses: {workflow: responses.yaml, handoff: true}
guards:
  - {redact: email, check: input}
  - {deny: CONFIDENTIAL, check: input}
