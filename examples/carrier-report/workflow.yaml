twincast: 1
name: carrier-report
version: 1.0.0
description: Answers questions about carriers' KPIs, and makes reports of the rows that you may see.

model:
  provider: openai-compatible
  name: ${LLM_MODEL}
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}

env:
  LLM_URL: {description: "The model's address, up to and including /v1"}
  LLM_MODEL: {description: The model's name}
  LLM_KEY: {secret: true, optional: true, description: "The model's API key, if it needs one"}
  FACADE_URL: {description: The address of the MCP facade}
  FACADE_TOKEN: {secret: true, scope: caller, description: The caller's token for the facade}

prompt: |
  You answer questions from {{ run.caller }} about ocean carriers. Look the figures up, and answer
  briefly, in the language of the question. The database returns only what this user may see.

# lane-report uses this file as a sub-workflow, which keeps no conversation.
history: {turns: 10}  # twincast: keep

# No tool is named here. Of the facade's two, the compiler finds the renderer by its contract.
tools:
  facade:
    mcp:
      url: ${FACADE_URL}
      headers:
        Authorization: Bearer ${FACADE_TOKEN}

report:
  category: Ocean freight, last quarter
  columns:
    - {field: carrierName, label: Carrier}
    - tradeLane
    - {field: managerId, label: Manager, kind: code}
    - {field: containers, kind: quantity}
    - {field: onTimePercent, label: On time, kind: percentage, total: median}
    - {field: transitDays, kind: quantity, total: median}
    - {field: costChangePercent, label: Cost change, kind: percentage}
