# Some hosts answer a slow POST with the address at which to wait for its reply.
input: Hello.
model:
  - before: [{status: 303, headers: {location: /replies/1}}]
    events:
      - {choices: [{delta: {content: "Hello, "}}]}
      - {choices: [{delta: {content: Kim.}, finish_reason: stop}]}
      - "[DONE]"
expect: {stop_reason: completed, final_output: "Hello, Kim."}
