input: Open two tickets.
now: 2028-02-27T09:00:00Z
model:
  - call: [{new_ticket: {days: 2}}, {new_ticket: {days: 2}}]
  - say: Done.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  requests:
    5.model.2: {contains: '"due":"2028-02-29"'}
