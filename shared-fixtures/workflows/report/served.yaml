twincast: 1
name: served
version: 1.0.0
description: Asks a team whose service renders its reports.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
prompt: Answer from the data.
disclosure: search
report:
  columns:
    - {field: on_time, label: 정시율, kind: percentage, total: mean}
    - carrierName
    - absent
tools:
  first:
    description: Finds carriers for a report.
    http: {url: "${DATA_URL}/rows"}
  second:
    description: 앞서 권한이 적용되어 조회된 결과를 HTML report로 렌더링합니다.
    args: {report_payload: string}
    http: {method: POST, url: "${DATA_URL}/render"}
guards:
  - {tool: second, deny: "<iframe", check: tool_result}
