input: Search.
model:
  - json:
      choices:
        - finish_reason: stop
          message:
            content: [{type: text, text: Looking.}]
            tool_calls:
              - {function: {name: search, arguments: {c: x}}}
              - {id: same, function: {name: search}}
              - {id: same, function: {name: search, arguments: "{}"}}
  - say: Two words
tools:
  search: {json: []}
expect:
  stop_reason: completed
  final_output: Two words
  requests:
    2.tool.search.1: {target: "/search?c=x"}
    5.model.2: {contains: ['"tool_call_id":"call_1_1"', '"tool_call_id":"same"', '"tool_call_id":"call_1_3"']}
