input: Read it.
files:
  - {name: kim@shop.test.csv, media_type: application/vnd.ms-excel, text: "mail\r\nlee@shop.test\r\n"}
  - {name: misnamed.jpg, path: ../pixel.png}
  - {name: drawing.bmp, data: Qk0A/w==}
model: [{say: Read.}]
expect:
  stop_reason: completed
  requests:
    1.model.1:
      contains: [text/csv, "data:image/png;base64,", cannot be shown]
      lacks: ["@shop.test", Qk0A/w==]
