twincast: 1
name: weathered
version: 1.0.0
model:
  provider: openai-compatible
  name: scripted
  base_url: ${SERVICE_URL}/v1
  api_key: ${LLM_KEY}
env:
  TOKEN: {secret: true, description: Token for the service}
input_schema: {type: [string, object, array]}
prompt: Follow the plan.
limits: {tool_calls: 20000}
history: {turns: 5}
tools:
  fetch:
    description: Reads from the service.
    args: &order {how: string, size: {type: integer, optional: true}}
    http: &service
      method: GET
      url: ${SERVICE_URL}/tool
      headers: {Authorization: "Bearer ${TOKEN}"}
      timeout: 300
  fetch_briefly:
    description: Reads from the service, and soon gives up.
    args: *order
    http: {<<: *service, timeout: 1}
  pick:
    description: Reads one field from the service.
    args: *order
    http: *service
    select: "{{ field }}"
  store:
    description: Writes to the service.
    args: *order
    http: {<<: *service, method: POST}
  pay:
    description: Waits for an approval.
    args: *order
    http: {<<: *service, method: POST}
  child:
    mcp:
      command: [node, "${CHILD}"]
      env: {TOKEN: "${TOKEN}"}
      timeout: 300
  hurried: {workflow: hurried.yaml}
  count: {workflow: count.yaml}
guards:
  - {tool: pay, approve: true}
