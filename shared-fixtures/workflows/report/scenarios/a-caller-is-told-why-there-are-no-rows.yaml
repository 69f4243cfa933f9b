input: Ask the other team.
caller: E1001
model:
  - call: {delegate: {input: A report on my carriers.}}
  - say: Their database is down.
tools:
  delegate:
    rewrite: [{say: "Which carriers does E1001 have?"}]
    model:
      - call: {search_tools: {query: report}}
      - call: {first: {}}
      - say: I could not look them up.
    tools:
      first: {status: 500, text: The database is down. Ask kim@example.com.}
expect:
  requests:
    4.model.2:
      contains: "first gave no rows. The tool failed. The service answered with HTTP 500: The database is down."
      lacks: kim@example.com
