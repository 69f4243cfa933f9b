input: Keep a scan, and give me my receipts.
model:
  - call: {scan: {}}
  - call:
      - keep: {document: {id: file-eaa4a94ea300e0d2c775968cbe42f0b5, name: pixel.png, media_type: image/png}}
      - keep: {document: {id: file-0, name: made-up.png, media_type: image/png}}
      - receipts: {}
  - say: Here they are.
tools:
  scan: {file: ../../files/pixel.png}
  keep: {text: kept}
  receipts:
    json: {count: 2, printed: {file: 1}, plain: {file: 2}}
    file:
      - ../../files/quote.pdf
      - {name: receipt.txt, text: "Paid by 4111 1111 1111 1111\r\n"}
expect:
  artifacts:
    - {title: quote.pdf, media_type: application/pdf, file: ../../files/quote.pdf}
    - {title: receipt.txt, media_type: text/plain, contains: Paid by, lacks: "4111"}
  requests:
    3.model.2: {contains: "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="}
    4.tool.keep.1: {contains: '"data":"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="'}
    5.tool.keep.2: {lacks: data}
    7.model.3: {lacks: [application/pdf;base64, Paid by]}
