input: 안녕 🎉
caller: 민수
now: "2026-03-01T09:30:00Z"
model:
  - say: 안녕하세요 🎉
expect:
  stop_reason: completed
  final_output: 안녕하세요 🎉
  requests:
    2.model.1:
      contains: ['true null \"\"\" \\ $', '{HOME} {{ input }} 안녕 🎉\nYou serve 민수 at 2026-03-01T09:30:00Z.']
