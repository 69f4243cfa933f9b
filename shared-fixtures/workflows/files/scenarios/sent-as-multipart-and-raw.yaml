input: Send them on.
files:
  - ../pixel.png
  - {name: '견적 "1".pdf', path: ../quote.pdf}
model:
  - call:
      - upload: {note: 안녕, documents: [{id: file-32d953d9c6e7f6659224bf3eee0509e1, name: '견적 "1".pdf', media_type: application/pdf}]}
      - store: {document: {id: file-eaa4a94ea300e0d2c775968cbe42f0b5, name: pixel.png, media_type: image/png}}
      - store: {document: {id: file-0, name: made-up.png, media_type: image/png}}
  - say: Sent.
tools:
  upload: {status: 201}
  store: {status: 204}
expect:
  tools_used: [{name: upload, status: ok}, {name: store, status: ok}, {name: store, status: invalid}]
  requests:
    2.tool.upload.1:
      contains:
        - "Content-Disposition: form-data; name=\"note\"\r\n\r\n안녕\r\n--twincast"
        - "name=\"document\"; filename=\"견적 %221%22.pdf\"\r\nContent-Type: application/pdf\r\n\r\n"
        - "\r\n\r\n%PDF-1.4\n\\x00\\xff\\xfe\r\n%%EOF\r\n--twincast"
    3.tool.store.1:
      headers: {Content-Type: image/png}
      file: ../pixel.png
