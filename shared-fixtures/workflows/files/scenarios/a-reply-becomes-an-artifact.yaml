input: Export it twice.
model:
  - call: [{export: {}}, {export: {}}]
  - say: Here is one.
tools:
  export:
    - file: {name: ../up/quote.pdf, path: ../quote.pdf}
    - file: {name: leak.pdf, text: "%PDF-1.4 ${LLM_KEY}"}
expect:
  tools_used: [{name: export, status: ok}, {name: export, status: error}]
  artifacts: [{title: quote.pdf, media_type: application/pdf, file: ../quote.pdf}]
  requests:
    4.model.2: {lacks: base64}
