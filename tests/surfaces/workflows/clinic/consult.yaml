twincast: 1
name: consult
version: 1.0.0
description: Asks a colleague.
model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
prompt: Give advice.
env:
  PATIENT: {scope: caller, default: nobody}
tools:
  book:
    description: Book a visit.
    args: {day: string}
    http:
      method: POST
      url: ${DIARY_URL}/patients/${PATIENT}/{{ day }}
