input: What are these?
files: [../pixel.png, ../quote.pdf, ../notes.txt]
model:
  - call: {messages: {}}
tools:
  messages:
    model: [{call: {chart: {}}}, {say: Three files and a chart.}]
    tools:
      chart: {file: {name: chart.gif, data: R0lGODlhAP8=}}
expect:
  stop_reason: completed
  requests:
    2.tool.messages.1/1.model.1:
      contains:
        - '{"source":{"data":"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==","media_type":"image/png","type":"base64"},"type":"image"}'
        - '{"source":{"data":"JVBERi0xLjQKAP/+DQolJUVPRg==","media_type":"application/pdf","type":"base64"},"type":"document"}'
        - '}\n첫 줄 \"a\"\nsecond \\ 😀\n","type":"text"}'
    2.tool.messages.1/3.model.2:
      contains: '{"source":{"data":"R0lGODlhAP8=","media_type":"image/gif","type":"base64"},"type":"image"}'
