twincast: 1
name: hurried
version: 1.0.0
description: Asks the model, and soon gives up.
model: {provider: openai-compatible, name: scripted, base_url: "${SERVICE_URL}/v1"}
input_schema: {type: object}
prompt: Follow the plan.
limits: {seconds: 1}
