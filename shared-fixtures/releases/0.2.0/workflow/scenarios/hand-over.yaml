# The approval is at the top, after calls that the guards block.
input: {question: 상담원을 연결해 주세요.}
caller: kim
approve: true
model:
  - call: [{refund: {input: {order: A-1002, skus: []}}}, {open_case: {order: A-1002}}]
  - call: [{open_case: {order: A-1003}}, {get_order: {id: A-1002}}, {get_order: {id: A-1002}}]
  - call: {hand_over: {reason: 고객 요청}}
tools:
  open_case: {status: 201, json: {case: 2}}
  get_order:
    before: [{status: 503}]
    json: {note: "", lines: []}
  hand_over: {text: 상담원이 곧 연락드립니다.}
expect:
  stop_reason: completed
  tools_used:
    - {name: refund, status: blocked}
    - open_case
    - {name: open_case, status: blocked}
    - get_order
    - {name: get_order, status: blocked}
    - hand_over
