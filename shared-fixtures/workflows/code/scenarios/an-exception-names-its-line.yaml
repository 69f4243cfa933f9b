input: Try it.
model:
  - call: [{total: {text: Nothing.}}, {greet: {name: ""}}]
  - say: Both failed.
judge: [{polite: 1}]
expect:
  stop_reason: completed
  tools_used: [{name: total, status: error}, {name: greet, status: error}]
  requests:
    5.model.2:
      contains:
        - "Line 7 of the code raised ZeroDivisionError: division by zero"
        - "Line 2 of the code raised RangeError: No name"
