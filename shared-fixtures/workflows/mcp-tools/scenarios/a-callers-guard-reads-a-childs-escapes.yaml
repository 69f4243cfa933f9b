input: Who keeps the clock?
model:
  - call: {graded: {input: Now.}}
  - say: Somebody.
tools:
  graded:
    model:
      - call: {get_current_time: {timezone: UTC}}
      - say: Somebody.
    judge: [{grounded: 1}]
    tools:
      get_current_time: {json: {hour: 9}, content: ['Ask ann\u0040example.com.']}
expect:
  requests:
    2.tool.graded.1/3.model.2: {contains: "Ask [email].", lacks: example.com}
