input: Review.
model:
  - call: [{review: {input: classified hunter2}}, {review: {input: A return}}]
  - say: No review.
tools:
  review:
    - model:
        - call:
            - search: {q: classified hunter2}
            - search: {q: password hunter2}
            - search: {q: its own}
            - search: {q: its parent's}
        - say: It is classified, hunter2.
      tools:
        search: [{text: classified file}, {text: password file}]
expect:
  tools_used:
    - {name: review, status: blocked}
    - {name: review, status: blocked}
    - {name: review/search, status: blocked}
    - {name: review/search, status: blocked}
    - {name: review/search, status: blocked}
    - {name: review/search, status: blocked}
  requests:
    2.tool.review.1/4.model.2: {lacks: [classified file, password file]}
    3.model.2: {contains: "The output was denied by review/guards[0]", lacks: It is classified}
