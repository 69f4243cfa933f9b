# A write comes before the approval, which is inside a sub-workflow and after side-by-side calls.
twincast: 1
input: {question: Refund order A-1001., priority: 2}
caller: kim
approve: [true]
model:
  - call: [{get_order: {id: A-1001}}, {policy: {query: refund time limit}}]
  - {think: A refund needs a case., call: {open_case: {order: A-1001}}}
  - call: {refund: {input: {order: A-1001, skus: [kettle, lid, cord]}}}
  - say: A-1001 is refunded, as policy.md allows.
judge:
  - {polite: 0.9}
tools:
  get_order:
    json: {note: "From kim@example.com, via EMP-0042", lines: [{sku: kettle}, {sku: lid}, {sku: cord}]}
  open_case: {status: 201, json: {case: 9007199254740993}}
  refund:
    tools:
      get_price: [{json: {price: 120.5}}, {json: {price: 8}}, {status: 404, text: No such item.}]
      list_payments: [{json: {next: p2, refunded: false}}, {json: {done: true, refunded: false}}]
      pay: {json: {receipt: R-7}}
expect:
  stop_reason: completed
  final_output: A-1001 is refunded, as policy.md allows.
  criteria: {whole_sentence: true, no_guess: true, looked_up: true, grounded: true, polite: true}
  approvals: [{refund/pay: {order: A-1001, amounts: [120.5, 8, 0]}}]
