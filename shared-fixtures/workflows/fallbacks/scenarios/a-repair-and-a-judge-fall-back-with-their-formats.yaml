input: Where is A-1?
model:
  - say: Shipped.
  - finish: length
    fallback: [{say: '{"answer": "Shipped."}'}]
judge:
  - status: 400
    fallback: [{text: not a reply}, {scores: {fallback: 0.9}}]
expect:
  final_output: {answer: Shipped.}
  requests:
    2.model.2/1.fallback.1: {contains: response_format, lacks: [output_config, '"tools"']}
    3.judge.1/2.fallback.2: {contains: '"text":{"format"'}
