input: {case: chat, text: Tell me of owls., owner: 7}
tools:
  주제: {model: [{say: '{"topic": "owls"}'}]}
expect: {stop_reason: tool_error, error: state_schema}
