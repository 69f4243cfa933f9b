input: {case: read, items: [1, 2]}
tools:
  read: [{text: "42"}, {json: 42}]
expect: {final_output: '["42",42]'}
