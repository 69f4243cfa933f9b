input: Count.
model:
  - call: {responses: {input: Count them.}}
  - say: Two.
judge: [{polite: 1}]
tools:
  responses:
    model:
      - json:
          status: completed
          error: null
          output:
            - {type: reasoning, id: rs_1, summary: [], encrypted_content: gAAA+/=}
            - {type: function_call, id: fc_1, call_id: call_a, name: look, arguments: '{"q": "a"}', status: completed}
          usage: {input_tokens: 100, input_tokens_details: {cached_tokens: 90}, output_tokens: 9}
        before: [{status: 503}]
      - json:
          status: completed
          output:
            - {type: message, id: msg_1, role: assistant, status: completed, phase: commentary, content: [{type: output_text, text: Counting., annotations: []}]}
            - {type: message, id: msg_2, role: assistant, status: completed, phase: final_answer, content: [{type: output_text, text: '{"total":0}', annotations: []}]}
      - say: '{"total": 2}'
    tools:
      look: {text: A}
expect:
  stop_reason: completed
  tools_used: [responses, responses/look]
  requests:
    2.tool.responses.1/1.model.1:
      target: /responses
      attempts: 2
      contains: ['"max_output_tokens":64', '"instructions":"Count.', '{"type":"function","name":"look"', '"strict":false}]']
    2.tool.responses.1/4.model.3:
      contains:
        - '{"encrypted_content":"gAAA+/=","id":"rs_1","summary":[],"type":"reasoning"},{"arguments":"{\"q\": \"a\"}","call_id":"call_a","id":"fc_1","name":"look","status":"completed","type":"function_call"},{"call_id":"call_a","output":"A","type":"function_call_output"}'
        - '"text":"Counting.","type":"output_text"}],"id":"msg_1","phase":"commentary"'
        - '"text":"{\"total\":0}","type":"output_text"}],"id":"msg_2","phase":"final_answer"'
        - /total must be at least 1
        - '"strict":false,"type":"json_schema"},"verbosity":"low"}'
      lacks: '"tools"'
