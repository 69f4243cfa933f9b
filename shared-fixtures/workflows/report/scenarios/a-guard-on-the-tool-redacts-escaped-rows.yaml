input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: One carrier.
title: [{say: One of E1001}]
tools:
  query: {json: {rows: '[{"name": "\u0045MP-1234"}]'}}
expect:
  artifacts: [{contains: '"name":"[redacted]"', lacks: MP-1234}]
