input: {case: chat, text: My password is 1234.}
expect:
  stop_reason: tool_error
  tools_used: [{name: 주제, status: blocked}]
