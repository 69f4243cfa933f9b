twincast: 1
name: report-columns
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}
prompt: Answer.
report:
  columns:
    - on_time
    - {field: onTime, kind: percentage} # expect: conflicting-keys
    - {field: 사번, kind: code, total: sum} # expect: conflicting-keys
    - {field: freight, label: "In ${CURRENCY}"} # expect: variable-in-frozen
tools:
  query:
    http: {url: "${DATA_URL}/rows"}
  page:
    render: {}
