# The clock's reply is scripted, since the real one would differ from run to run.
input: If I order now, does it leave today?
model:
  - call:
      - {policies: {query: same-day dispatch}}
      - {get_current_time: {timezone: Asia/Seoul}}
  - say: Yes. It is 11:20 in Seoul, and orders placed before 14:00 leave on the same day.
judge:
  - {polite: 0.9}
tools:
  get_current_time:
    text: '{"timezone": "Asia/Seoul", "datetime": "2026-03-02T11:20:00+09:00"}'
expect:
  stop_reason: completed
  tools_used: [policies, get_current_time]
