# A greeting is answered with no model.
cases:
  - {id: greeting, input: Hello, expected: What was damaged?}
  - {id: wrong, input: Hello, criteria: {thanks: {matches: thank, ignore_case: true}}}
