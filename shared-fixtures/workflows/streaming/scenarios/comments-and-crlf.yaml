input: Hello.
model:
  - events: ": ping\r\n\r\ndata:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"Hi.\"}}]}\r\n\r\ndata: [DONE]\r\n"
expect: {stop_reason: completed, final_output: Hi.}
