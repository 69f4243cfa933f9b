twincast: 1
name: ask
version: 1.0.0
model: {provider: openai-compatible, name: any, base_url: "${SERVICE_URL}/v1", stream: false}
prompt: Answer.
