twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
  api_key: hunter2  # expect: literal-credential
prompt: Help.
env:
  TOKEN:
    default: hunter2  # expect: secret-default
tools:
  save:
    http:
      method: POST
      url: https://api.example.com/save?access_token=hunter2  # expect: literal-credential
      headers:
        Authorization: Bearer ${TOKEN}
        X-Api-Key: hunter2  # expect: literal-credential
        X-Database: postgres://app:hunter2@db/x  # expect: literal-credential
      body:
        page_token: first
        clientSecret: hunter2  # expect: literal-credential
        stores:
          - postgres://app:hunter2@db/x  # expect: literal-credential
  load:
    http:
      url: https://app:hunter2@api.example.com/load  # expect: literal-credential
