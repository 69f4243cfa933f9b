twincast: 1
name: desk
version: 1.0.0
description: For ${TEAM}.  # expect: variable-in-frozen
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
  temperature: ${HEAT}  # expect: variable-in-frozen
prompt: You work for ${TEAM}.  # expect: variable-in-frozen
tools:
  find:
    description: Searches ${TEAM}.  # expect: variable-in-frozen
    args:
      id: {type: string, description: "An id of ${TEAM}"}  # expect: variable-in-frozen
    http: {url: "${API}/a"}
    select: ${TEAM}  # expect: variable-in-frozen
judge:
  criteria:
    named: {matches: "${TEAM}"}  # expect: variable-in-frozen
    polite: {rubric: "Suits ${TEAM}."}  # expect: variable-in-frozen
limits:
  seconds: ${SECONDS}  # expect: variable-in-frozen
