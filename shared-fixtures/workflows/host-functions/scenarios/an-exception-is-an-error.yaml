input: Tell them.
model:
  - call: {notify: {}}
  - say: That failed.
tools:
  notify: {error: "The queue refuses ${LLM_KEY}."}
expect:
  tools_used: [{name: notify, status: error}]
  requests:
    3.model.2: {contains: "The function failed: The queue refuses", lacks: "${LLM_KEY}"}
