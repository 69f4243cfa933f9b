input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
tools:
  query: {json: {rows: [{name: Aster}, [Boreal]]}}
expect: {stop_reason: tool_error, error: not_rows}
