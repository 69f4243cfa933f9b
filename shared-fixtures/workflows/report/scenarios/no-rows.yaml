input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: "Here is a sample:\n| name |\n|---|\n| Aster |"
tools:
  query:
    json: {items: []}
expect:
  stop_reason: completed
  tools_used: [query]
  final_output: The query returned no rows, so no report was made.
  artifacts: []
