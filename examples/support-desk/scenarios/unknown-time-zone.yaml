# The clock is not scripted here, so each package starts mcp-server-time and passes on its refusal.
input: I live in Busan. If I order now, does it leave today?
model:
  - call: {get_current_time: {timezone: Asia/Busan}}
  - call: {policies: {query: same-day dispatch}}
  - say: It does if you order before 14:00, Seoul time.
judge:
  - {polite: 0.8}
expect:
  stop_reason: completed
  tools_used: [{name: get_current_time, status: error}, policies]
  requests:
    3.model.2: {contains: Invalid timezone}
