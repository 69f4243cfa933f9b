input: Send the link.
model:
  - call:
      - send_note: {to: customer, text: "See https://a.example"}
      - send_note: {to: staff, text: "See https://a.example"}
      - get_order: {id: "https://a.example"}
  - say: Sent to the staff.
tools:
  send_note: {text: sent}
  get_order: {text: none}
expect:
  tools_used:
    - {name: send_note, status: blocked}
    - {name: send_note, status: ok}
    - {name: get_order, status: ok}
