input: Look twice.
model:
  - {say: Looking., call: [{look: {q: 하나}}, {look: {q: two}}]}
  - say: Done.
tools:
  look: [{json: 1}, {json: 2}]
expect: {stop_reason: completed, tools_used: [look, look]}
