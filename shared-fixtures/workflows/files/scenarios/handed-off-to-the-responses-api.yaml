input: What are these?
files: [../pixel.png, ../quote.pdf, ../notes.txt]
model:
  - call: {responses: {}}
tools:
  responses:
    model: [{call: {chart: {}}}, {say: Three files and a chart.}]
    tools:
      chart: {file: {name: chart.gif, data: R0lGODlhAP8=}}
expect:
  stop_reason: completed
  requests:
    2.tool.responses.1/1.model.1:
      contains:
        - '"image_url":"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==","type":"input_image"}'
        - '{"file_data":"data:application/pdf;base64,JVBERi0xLjQKAP/+DQolJUVPRg==","filename":"quote.pdf","type":"input_file"}'
        - '}\n첫 줄 \"a\"\nsecond \\ 😀\n","type":"input_text"}'
    2.tool.responses.1/3.model.2:
      contains: '"image_url":"data:image/gif;base64,R0lGODlhAP8=","type":"input_image"}'
