twincast: 1
name: report
version: 1.0.0
description: Reports from rows, through the built-in renderer and through a service.
model:
  provider: openai-compatible
  name: scripted
  base_url: ${LLM_URL}
  extra: {tool_choice: auto}
prompt: Answer from the data.
history: {turns: 4}
report: {category: Carrier scorecard}
tools:
  query:
    description: Query the data.
    http: {url: "${DATA_URL}/rows"}
  export:
    description: Export the data.
    ends_run: true
    http: {url: "${DATA_URL}/export"}
  page:
    render:
      template: page.html
      limits: {bytes: 1500, rows: 4, characters: 200}
  delegate:
    workflow: served.yaml
  draw:
    workflow: direct.yaml
guards:
  - {deny: '극비|<script>steal|<!doctype', check: [tool_result, output]}
  - {redact: email, check: [tool_result, output]}
  - {tool: query, deny: embargoed, check: tool_result}
  - {tool: query, redact: {pattern: 'EMP-\d{4}'}, check: tool_result}
