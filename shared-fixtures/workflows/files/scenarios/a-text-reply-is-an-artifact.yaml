input: Export the orders.
model:
  - call: {export: {}}
  - say: Here they are.
tools:
  export:
    headers: {Content-Type: text/csv, Content-Disposition: attachment; filename=orders.csv}
    text: "id,total\nA-1,42\n"
expect:
  stop_reason: completed
  artifacts: [{title: orders.csv, media_type: text/csv}]
  requests:
    3.model.2: {contains: orders.csv, lacks: "A-1,42"}
