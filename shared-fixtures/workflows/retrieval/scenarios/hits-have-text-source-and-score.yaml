input: Gift cards?
model:
  - call: {passages: {query: gift cards and vouchers}}
expect:
  tools_used: [passages]
