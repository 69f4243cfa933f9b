input: Printer jam
model:
  - call:
      - tickets: {query: a web page}
      - tickets: {query: no list}
      - tickets: {query: no text}
      - tickets: {query: no source}
      - tickets: {query: a word for a score}
  - say: See T-1.
  - say: See T-1, I said.
tools:
  tickets:
    - text: <html>Sign in</html>
    - json: {hits: {total: 0}}
    - json: {hits: {hits: [{_id: T-1, _source: {body: Fine.}}, {_id: T-2, _source: {body: [1]}}]}}
    - json: {hits: {hits: [{_source: {body: Fine.}}]}}
    - json: {hits: {hits: [{_id: T-1, _score: high, _source: {body: Fine.}}]}}
expect:
  stop_reason: criteria_unmet
  requests:
    7.model.2:
      contains:
        - no list of hits
        - Hit 2 in the search service's reply has no valid text
        - no valid source
        - no valid score
      lacks: Fine.
