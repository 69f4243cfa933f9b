input: When do you ship, and can I get my money back?
model:
  - call: [{policies: {query: REFUNDED}}, {policies: {query: ship a parcel}}, {policies: {query: opening}}]
  - say: Next day, and within 30 days (refunds.md).
expect:
  stop_reason: completed
  criteria: {grounded: true}
  requests:
    5.model.2:
      contains: [Refunds > Time limit, Refunds > Shipping, policies/refunds.md, policies/hours.txt]
      lacks: billing
