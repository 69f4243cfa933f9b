input: Look twice.
model:
  - json:
      content:
        - {type: thinking, thinking: 먼저 찾는다., signature: c2ln+/=}
        - {type: text, text: "First 🎉"}
        - {type: tool_use, id: toolu_1, name: look, input: {q: a}, caller: {type: direct}}
        - {type: redacted_thinking, data: ZW5j}
        - {type: text, text: "\n"}
        - {type: text, text: "then ${CLAUDE_KEY}"}
        - {type: tool_use, id: toolu_2, name: look, input: {q: b}}
      stop_reason: tool_use
      usage: {input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 7}
    before: [{status: 529}, {status: 429}]
  - say: Found one.
judge: [{polite: 1}]
tools:
  look: [{text: A}, {status: 404, text: No B}]
expect:
  stop_reason: completed
  requests:
    1.model.1:
      target: /messages
      attempts: 3
      headers: {anthropic-version: "2026-10-21", authorization: "Bearer ${CLAUDE_KEY}", x-api-key: null}
      contains:
        - '"max_tokens":8192'
        - '"system":"Delegate."'
        - '{"name":"look","description":"Look something up.","input_schema":{"type":"object"'
    4.model.2:
      contains:
        - >-
          {"content":[{"signature":"c2ln+/=","thinking":"먼저 찾는다.","type":"thinking"},{"text":"First
          🎉","type":"text"},{"caller":{"type":"direct"},"id":"toolu_1","input":{"q":"a"},"name":"look","type":"tool_use"},{"data":"ZW5j","type":"redacted_thinking"},{"text":"then
          [secret]","type":"text"},{"id":"toolu_2","input":{"q":"b"},"name":"look","type":"tool_use"}],"role":"assistant"}
        - '{"content":[{"content":"A","is_error":false,"tool_use_id":"toolu_1","type":"tool_result"},{"content":"The tool failed.'
        - '"is_error":true,"tool_use_id":"toolu_2","type":"tool_result"}],"role":"user"}]'
    5.judge.1:
      target: /responses
      headers: {authorization: "Bearer ${GPT_KEY}"}
      contains: ['"store":false', '"text":{"format":{"name":"verdict","schema":{"type":"object"']
      lacks: '"tools"'
