input: Refund A-1 and sort the categories.
model:
  - call: {refund: {id: A-1, reason: 파손 & late, lines: [1, 2], bank: {iban: X}}}
  - call: {setCategory: {body: [{name: a, children: [{name: b}]}]}}
  - say: Done.
tools:
  refund: {json: {}}
  setCategory: {json: {}}
expect:
  stop_reason: completed
  requests:
    2.tool.refund.1:
      headers: {Content-Type: application/x-www-form-urlencoded}
      body: reason=%ED%8C%8C%EC%86%90%20%26%20late&lines=1&lines=2&bank=%7B%22iban%22%3A%22X%22%7D
    4.tool.setCategory.1:
      method: PUT
      body: [{name: a, children: [{name: b}]}]
