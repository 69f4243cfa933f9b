session: ticket-7
caller: kim
earlier:
  - input: {question: 제 주문은 A-1001입니다.}
    model: [{say: 확인했습니다.}]
    judge: [{polite: 1}]
input: {question: "Which order is mine?"}
model: [{say: Yours is A-1001.}]
judge: [{polite: 1}]
expect:
  stop_reason: completed
