input: 내 담당 선사 KPI를 HTML로 보여줘
caller: E1001
now: "2026-03-02T09:30:00Z"
rewrite: [{say: "E1001의 담당 선사 KPI는?"}]
model:
  - call: {query: {}}
  - say: 두 선사 모두 목표를 넘었습니다.
title: [{say: '제목: "E1001 담당 선사 KPI HTML 리포트"'}]
tools:
  query:
    json: {items: [{carrier_name: 한울해운, ON_TIME_RATE: 94.5}, {carrier_name: Boreal, ON_TIME_RATE: 91}]}
expect:
  stop_reason: completed
  tools_used: [query, page]
  final_output: "리포트를 만들었습니다: E1001 담당 선사 KPI (2행)"
  artifacts:
    - title: E1001 담당 선사 KPI
      contains:
        - '"rows":[{"carrierName":"한울해운","onTimeRate":94.5},{"carrierName":"Boreal","onTimeRate":91}]'
        - '"question":"내 담당 선사 KPI를 HTML로 보여줘","requestedBy":"E1001"'
        - '"answer":"두 선사 모두 목표를 넘었습니다.","category":"Carrier scorecard"'
        - '"generatedAt":"2026-03-02T09:30:00Z"'
  requests:
    2.rewrite.1: {contains: 'Caller: "E1001"', lacks: [tool_choice, '"tools"']}
    3.model.1: {contains: [E1001의 담당 선사 KPI는?, never make any up], lacks: [보여줘, reportJson]}
    6.title.1: {contains: [한울해운, Carrier scorecard], lacks: HTML로}
