input: How do I descale it?
model:
  - call: [{manuals: {query: one}}, {manuals: {query: two}}, {manuals: {query: three}}]
  - say: I cannot search now.
  - say: I still cannot.
tools:
  manuals:
    - embed: {json: {data: [{embedding: AAAAPw==}]}}
    - embed: {json: {data: [{embedding: [0.5, true]}]}}
    - embed: {status: 401, text: Wrong key}
expect:
  stop_reason: criteria_unmet
  tools_used: [{name: manuals, status: error}, {name: manuals, status: error}, {name: manuals, status: error}]
  requests:
    5.model.2: {contains: [no list of numbers, Wrong key]}
