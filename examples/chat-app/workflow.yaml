twincast: 1
name: chat-app
version: 1.0.0
description: Names the plant in a picture, and says whether the shop has it.

model:
  provider: openai-compatible
  name: ${LLM_MODEL}
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: true

env:
  LLM_URL: {description: "The model's address, up to and including /v1"}
  LLM_MODEL: {description: A model that can call tools and read images}
  LLM_KEY: {secret: true, optional: true, description: "The model's API key, if it needs one"}

prompt: >-
  You work in a shop for house plants. If the customer sends a picture, name the plant in it. Call
  check_stock before you say what the shop has or what it costs. Answer briefly, in plain text.

files: {accept: [image/png, image/jpeg, image/gif, image/webp], max: 4}

# The servers store every turn. The model is shown the last twenty.
history: {turns: 20}

tools:
  check_stock:
    description: Find the shop's plants by name, with the price in euros and the number in stock.
    args:
      name: {type: string, description: "One word of the plant's name, such as fern"}
    # Each server lends its own function, which reads its own database.
    host: true
    read_only: true

limits: {iterations: 6, seconds: 240}
