input: {question: Chart the returns of May.}
caller: kim
rewrite: [{say: "How many cases were there in May, by reason?"}]
model:
  - call: {count_cases: {month: 2026-05}}
  - say: Most returns were faulty goods.
judge: [{polite: 1}]
title: [{say: Returns in May}]
tools:
  count_cases:
    json: {rows: [{reason: faulty, count: 12}, {reason: late, count: 3}]}
expect:
  stop_reason: completed
  artifacts: [{title: Returns in May, contains: faulty}]
