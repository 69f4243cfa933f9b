twincast: 1
name: complaints
version: 1.0.0
description: Answer a complaint.
model:
  provider: anthropic
  name: listener
  base_url: ${JUDGE_URL}
  api_key: ${JUDGE_KEY}
  price: {input: 1, output: 5}
prompt: Apologise, and say what happens next.
