input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: One carrier.
tools:
  query: {json: {rows: '[{"name": "\u0065mbargoed"}]'}}
expect: {stop_reason: policy_blocked, error: rows_denied}
