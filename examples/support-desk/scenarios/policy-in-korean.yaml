# A word with a particle attached, 환불은, finds the passages on 환불.
input: 환불은 언제까지 되나요?
model:
  - call: {policies: {query: 환불은 언제까지}}
  - say: 배송받은 날부터 45일 안에 반품하시면 환불해 드립니다.
judge:
  - {polite: 0.9}
expect:
  stop_reason: completed
  tools_used: [policies]
  requests:
    3.model.2: {contains: 45일 안에 반품하면}
