input: Where is A-1?
model:
  - call: {get_order: {}}
  - say: 주문A-1은 배송되었습니다.
judge:
  - {polite: 0.7, grounded: 0.7}
tools:
  get_order: {json: {status: on its way}}
expect:
  stop_reason: completed
  criteria: {names_order: true, no_promise: true, looked_up: true, polite: true, grounded: true}
  requests:
    4.judge.1: {contains: [on its way, '"model":"grader"'], lacks: '"tools"'}
