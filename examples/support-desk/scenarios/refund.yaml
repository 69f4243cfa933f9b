# The sub-workflow has a model, a search and a judge of its own.
input: The kettle in A-1001 arrived broken. Can I have my money back?
model:
  - call: {get_order: {id: A-1001}}
  - call: {refund_check: {input: A kettle was shipped and arrived damaged.}}
  - say: I am sorry about that. Order A-1001 will be refunded in full.
judge:
  - {polite: 1}
tools:
  get_order:
    json: {id: A-1001, status: shipped, items: [{name: Kettle}]}
  refund_check:
    model:
      - call: {policies: {query: damaged item}}
      - say: It is refunded in full, as ../policies/refunds.md says.
expect:
  stop_reason: completed
  tools_used: [get_order, refund_check, refund_check/policies]
  criteria: {looked_up: true, refund_check/cites_policy: true}
