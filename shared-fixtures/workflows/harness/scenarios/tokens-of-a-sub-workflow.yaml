# Its own budget ends only the sub-workflow. Its parent's ends the run.
input: Review.
model:
  - call: {review: {input: First}}
  - call: {review: {input: Second}}
tools:
  review:
    - model: [{say: Fine., usage: {input_tokens: 1900, output_tokens: 0}}]
    - model: [{say: Fine., usage: {input_tokens: 100, output_tokens: 0}}]
expect:
  stop_reason: budget_exceeded
  error: tokens
  requests:
    3.model.2: {contains: limits.tokens (500)}
