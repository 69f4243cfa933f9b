input: Ask.
model:
  - call: {chat_stream: {input: Look.}}
  - say: Done.
judge: [{polite: 1}]
tools:
  chat_stream:
    model:
      - events:
          - choices:
              - finish_reason: tool_calls
                delta:
                  tool_calls:
                    - id: a
                      function: {name: look, arguments: '{"q":"a"}'}
                      extra_content: {google: {thought_signature: c2ln+/=}}
      - say: Far too long.
      - say: Short.
    tools:
      look: {text: A}
expect:
  stop_reason: completed
  requests:
    2.tool.chat_stream.1/4.model.3:
      contains: '"tool_calls":[{"extra_content":{"google":{"thought_signature":"c2ln+/="}},"function"'
      lacks: response_format
