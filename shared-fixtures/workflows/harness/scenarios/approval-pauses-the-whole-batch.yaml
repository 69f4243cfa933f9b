input: Tell them all.
model:
  - call:
      - send_note: {to: staff, text: First}
      - send_note: {to: everyone, text: Write to kim@example.com}
expect:
  stop_reason: approval_required
  approvals: [{send_note: {to: everyone, text: "Write to [email]"}}]
  tools_used: []
