input: Ask.
model:
  - call: {responses_stream: {input: Look.}}
  - say: Done.
judge: [{polite: 1}]
tools:
  responses_stream:
    model:
      - events:
          - {type: response.output_item.added, output_index: 0, item: {type: reasoning, id: rs_1, summary: [], encrypted_content: partial}}
          - {type: response.output_item.done, output_index: 1, item: &call {type: function_call, call_id: call_a, name: look, arguments: '{"q":"a"}'}}
          - {type: response.output_item.done, output_index: 0, item: {type: reasoning, id: rs_1, summary: [], encrypted_content: whole}}
          - {type: response.completed, response: {status: completed, output: [{type: reasoning, id: rs_1, summary: []}, *call]}}
        before: [{events: [{type: response.output_item.done, item: *call}]}]
      - call: [{look: {q: b}}, {look: {q: c}}]
      - say: 아주 긴 대답입니다 🎉
      - say: 짧다
    judge: [{brief: 0, feedback: Shorter.}, {brief: 1}]
    tools:
      look: {text: A}
expect:
  stop_reason: completed
  criteria: {responses_stream/brief: true}
  requests:
    2.tool.responses_stream.1/1.model.1: {attempts: 2, headers: {authorization: null}}
    2.tool.responses_stream.1/3.model.2:
      contains: '{"encrypted_content":"whole","id":"rs_1","summary":[],"type":"reasoning"},{"arguments"'
    2.tool.responses_stream.1/7.judge.1:
      target: /messages
      contains: [아주 긴 대답입니다 🎉, '"properties":{"brief":{"type":"number"}},"required":["brief"],"additionalProperties":false']
    2.tool.responses_stream.1/8.model.4: {contains: Shorter.}
