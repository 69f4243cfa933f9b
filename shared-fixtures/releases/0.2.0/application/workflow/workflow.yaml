twincast: 1
name: claims-desk
version: 1.0.0
description: Files a claim for a damaged parcel.
model:
  provider: openai-compatible
  name: clerk
  base_url: ${LLM_URL}
  stream: true
  retries: 0
  fallback: [{provider: openai-compatible, name: stand-in, base_url: "${LLM_URL}", stream: true}]
files: {accept: [text/*], max: 1}
state:
  claims: {type: integer, default: 0}
tools:
  weigh:
    description: Count the characters of a file.
    args: {note: file}
    host: true
    read_only: true
  file_claim:
    description: File a claim, and give its receipt.
    args: {number: integer}
    host: true
    artifact: true
guards:
  - {tool: file_claim, approve: true}
graph:
  nodes:
    kind: {route: {greeting: {at: input, const: Hello}}}
    welcome: {value: What was damaged?, after: kind.greeting}
    size: {tool: weigh, with: {note: "{{ run.files[0] }}"}, after: kind.otherwise}
    next:
      javascript: "export const main = ({claims}) => ({number: claims + 1, lot: Math.random()})"
      with: {claims: "{{ run.state.claims }}"}
      after: size
    receipt: {tool: file_claim, with: {number: "{{ next.number }}"}}
    keep: {set: {claims: "{{ next.number }}"}, after: receipt}
    reply:
      prompt: Confirm the claim.
      input: "{{ input }} ({{ size }} characters, claim {{ next.number }}, lot {{ next.lot }})"
      files: true
      history: {turns: 5}
      after: keep
    answer: {first: [welcome, reply]}
  output: "{{ answer }}"
