input: How many?
files: [{name: rows.csv, text: "\uFEFFname\r\nkim\r\n"}]
tools:
  publish: {file: ../../files/quote.pdf}
  counted: {model: [{say: There is one row.}]}
expect:
  final_output: There is one row.
  artifacts: [{title: quote.pdf, media_type: application/pdf}]
  requests:
    3.tool.publish.1: {contains: ['"name":"loud-rows.csv"', '"text":"NAME\nKIM\n"']}
    4.tool.counted.1/1.model.1: {contains: "NAME\nKIM\n"}
