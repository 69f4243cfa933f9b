input: Where is A-1?
model:
  - json:
      stop_reason: tool_use
      content:
        - {type: thinking, thinking: Look it up., signature: signed-by-first}
        - {type: tool_use, id: toolu_1, name: get_order, input: {id: A-1}}
  - status: 529
    fallback:
      - json:
          choices:
            - finish_reason: tool_calls
              message:
                reasoning_content: thought-by-second
                tool_calls:
                  - id: "functions.get_order:0"
                    function: {name: get_order, arguments: '{"id":"A-2"}'}
                    extra_content: signed-by-second
  - status: 401
    fallback: [{say: " "}, {call: {get_order: {id: A-3}}}]
  - say: '{"answer": "Shipped."}'
judge:
  - {fallback: 1}
tools:
  get_order: {json: {status: shipped}}
expect:
  final_output: {answer: Shipped.}
  requests:
    3.model.2: {attempts: 3}
    3.model.2/1.fallback.1:
      headers: {authorization: null}
      contains:
        - '{"type":"function","function":{"name":"get_order"'
        - '"id":"call00001"'
        - '"tool_call_id":"call00001"'
      lacks: [signed-by-first, toolu_1, input_schema]
    5.model.3/1.fallback.1:
      contains: [thought-by-second, signed-by-second, '"tool_call_id":"functions.get_order:0"']
    5.model.3/2.fallback.2:
      contains: ['{"type":"function","name":"get_order"', '"call_id":"call00002"']
      lacks: [signed-by, thought-by]
    7.model.4:
      contains: [signed-by-first, '"tool_use_id":"toolu_1"', '"tool_use_id":"call00002"']
      lacks: [by-second, "functions.", call_id]
