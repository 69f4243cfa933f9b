twincast: 1
name: review
version: 1.0.0
description: Reviews an order.
model: {provider: anthropic, name: large, base_url: "${REVIEW_URL}", api_key: "${REVIEW_KEY}"}
prompt: Review the order.
