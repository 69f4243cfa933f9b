input: Read.
model:
  - call: {trimmed: {input: Read the book.}}
  - say: Read.
tools:
  trimmed:
    model:
      - call: [{read: {page: 1}}, {read: {page: 2}}]
      - say: Read.
    tools:
      read:
        - text: >-
            첫 쪽. 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌
            쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉
            다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에
            타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉 다람쥐 헌 쳇바퀴에 타고파 🎉🎉
            끝.
        - text: The short page stays whole.
expect:
  stop_reason: completed
  requests:
    2.tool.trimmed.1/4.model.2:
      contains: [첫 쪽., Cut here, '"The short page stays whole."']
      lacks: 끝.
