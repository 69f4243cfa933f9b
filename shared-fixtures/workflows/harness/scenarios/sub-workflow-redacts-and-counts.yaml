input: Review.
model:
  - call: {review: {input: "About Case #1"}}
  - say: Reviewed.
tools:
  review:
    model:
      - call: [{escalate: {why: early}}, {search: {q: "case #2 kim@example.com"}}]
      - call:
          - search: {q: "case #2 kim@example.com"}
          - escalate: {why: first}
          - escalate: {why: second}
      - say: "Escalated case #4."
    judge: [{fair: 1}]
    tools:
      search: {text: "case #3 of 010-1234-5678"}
      escalate: {text: done}
expect:
  tools_used:
    - {name: review, status: ok}
    - {name: review/escalate, status: blocked}
    - {name: review/search, status: ok}
    - {name: review/search, status: blocked}
    - {name: review/escalate, status: ok}
    - {name: review/escalate, status: blocked}
  requests:
    2.tool.review.1/1.model.1: {contains: "About [redacted]"}
    2.tool.review.1/2.tool.search.1: {target: /archive?q=%5Bredacted%5D%20%5Bemail%5D}
    2.tool.review.1/3.model.2: {contains: "[redacted] of [phone]"}
    2.tool.review.1/6.judge.1: {contains: "Escalated [redacted]", lacks: "case #"}
    3.model.2: {contains: "Escalated [redacted]"}
