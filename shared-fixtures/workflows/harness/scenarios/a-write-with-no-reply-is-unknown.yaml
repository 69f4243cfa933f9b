input: Tell Kim.
model:
  - call:
      - send_note: {to: Kim, text: One}
      - send_note: {to: Kim, text: Two}
      - send_note: {to: Kim, text: Three}
  - say: I could not confirm two of the notes.
tools:
  send_note:
    - {fault: reset}
    - {status: 504, text: the password hunter2 timed out}
    - {status: 422, text: No such person.}
expect:
  tools_used:
    - {name: send_note, status: unknown}
    - {name: send_note, status: unknown}
    - {name: send_note, status: error}
  requests:
    5.model.2:
      contains:
        - may or may not have happened, so check before you repeat it. The connection broke
        - may or may not have happened, so check before you repeat it. The tool was run, but
        - The tool failed. The service answered with HTTP 422
