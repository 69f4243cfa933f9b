input: What are these?
files: [../pixel.png, ../quote.pdf, ../notes.txt]
model:
  - call: {chart: {}}
  - say: Three files and a chart.
tools:
  chart: {file: {name: 도표.gif, data: R0lGODlhAP8=}}
expect:
  stop_reason: completed
  requests:
    1.model.1:
      contains:
        - '{"image_url":{"url":"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="},"type":"image_url"}'
        - '{"file":{"file_data":"data:application/pdf;base64,JVBERi0xLjQKAP/+DQolJUVPRg==","filename":"quote.pdf"},"type":"file"}'
        - '}\n첫 줄 \"a\"\nsecond \\ 😀\n"'
    3.model.2:
      contains: [도표.gif, '"url":"data:image/gif;base64,R0lGODlhAP8="},"type":"image_url"}],"role":"user"}']
