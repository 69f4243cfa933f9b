input: {order: A-1}
model:
  - say: '{"refund": true, "amount": 2e30}'
expect: {stop_reason: criteria_unmet, criteria: {modest: false}}
