input: Review.
model:
  - call: {review: {input: A return}}
tools:
  review:
    model: [{say: Fine.}]
    judge: [{say: '{"scores": {"fair": 1}, "feedback": ""}', usage: {input_tokens: 40, output_tokens: 0}}]
expect: {stop_reason: budget_exceeded, error: cost, tools_used: [{name: review, status: ok}]}
