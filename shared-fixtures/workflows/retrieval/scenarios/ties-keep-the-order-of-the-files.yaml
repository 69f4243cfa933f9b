input: Vouchers?
model:
  - call: {policies: {query: voucher}}
  - say: They expire (faq/tie-a).
expect:
  stop_reason: completed
  requests:
    3.model.2: {contains: [faq/tie-b, faq/tie-a], lacks: faq/tie-c}
