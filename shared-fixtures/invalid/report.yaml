twincast: 1
name: report
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}
prompt: Answer.
output_schema: {type: object}
report: # expect: conflicting-keys
  renderer: page
  category: ${TEAM} # expect: variable-in-frozen
tools:
  query:
    http: {url: "${DATA_URL}/rows"}
  page:
    render: {}
  unread:
    render: {template: nothing.html} # expect: unreadable-file
  unlimited:
    render: {limits: {rows: 0}} # expect: invalid-value
judge:
  criteria:
    drawn: {used_tool: page} # expect: conflicting-keys
