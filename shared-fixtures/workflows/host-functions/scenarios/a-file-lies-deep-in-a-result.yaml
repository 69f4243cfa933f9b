input: Show the receipts.
model:
  - call: {receipts: {}}
  - say: Here.
tools:
  receipts:
    json: {months: [{scans: [{file: 1}]}]}
    file: {name: may.txt, text: Paid.}
expect:
  artifacts: [{title: may.txt}]
