# The search is not scripted: each package reads the index that it carries.
input: How long do I have to return an item?
model:
  - call: {policies: {query: return window}}
  - say: You can return it within 45 days of delivery.
judge:
  - {polite: 0.9}
expect:
  stop_reason: completed
  tools_used: [policies]
  criteria: {read_policy: true}
  requests:
    3.model.2: {contains: within 45 days of delivery}
