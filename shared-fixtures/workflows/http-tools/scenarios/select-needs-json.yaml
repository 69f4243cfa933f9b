input: Where is A-1?
model:
  - call: {get_order: {id: A-1}}
  - say: It failed.
tools:
  get_order: {text: <html>Sign in</html>}
expect:
  stop_reason: completed
  tools_used: [{name: get_order, status: error}]
