input: Printer jam
model:
  - call: {tickets: {query: printer jam}}
  - say: Open the tray (T-1).
tools:
  tickets:
    before: [{status: 503}]
    json:
      hits:
        hits:
          - {_id: T-1, _score: 2.0, _source: {body: Open the tray.}}
          - {_id: 9007199254740993, _source: {body: Use dry paper.}}
          - {_id: T-3, _score: 0.1, _source: {}}
expect:
  stop_reason: completed
  criteria: {grounded: true}
  requests:
    2.tool.tickets.1: {attempts: 2, body: {query: {match: {body: printer jam}}}}
    3.model.2:
      contains:
        - '{"score":2,"source":"T-1","text":"Open the tray."}'
        - '{"score":null,"source":"9007199254740993","text":"Use dry paper."}]'
