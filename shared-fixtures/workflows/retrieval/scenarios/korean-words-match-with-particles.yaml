input: 환불은 언제까지 되나요?
model:
  - call: {policies: {query: 환불은}}
  - call: {policies: {query: 책은}}
  - say: 30일 안에 됩니다. (policies/intl/ko.md)
expect:
  stop_reason: completed
  requests:
    3.model.2: {contains: 환불 신청을, lacks: 포장을}
    5.model.3: {contains: 포장을 뜯은 책을}
