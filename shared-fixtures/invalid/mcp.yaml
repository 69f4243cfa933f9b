twincast: 1
name: desk
version: 1.0.0
model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
prompt: Help.
env:
  TENANT: {scope: caller}
tools:
  never_locked:
    mcp: {command: [server]}  # expect: missing-lock
  neither:
    mcp: {prefix: a_}  # expect: missing-key
  both:
    mcp: {command: [server], url: "${SERVER_URL}"}  # expect: conflicting-keys
  headers_for_a_child:
    mcp: {command: [server], headers: {X-Zone: eu}}  # expect: conflicting-keys
  env_for_a_url:
    mcp: {url: "${SERVER_URL}", env: {ZONE: eu}}  # expect: conflicting-keys
  one_string:
    mcp: {command: server --verbose}  # expect: command-not-a-list
  this_machine:
    mcp: {command: [/home/me/bin/server]}  # expect: local-path
  this_address:
    mcp: {url: "http://localhost:8000/mcp"}  # expect: literal-address
  any_version:
    mcp: {command: [server], package: {pypi: server}}  # expect: invalid-value
  password_in_an_argument:
    mcp: {command: [server, "postgres://app:hunter2@db/x"]}  # expect: missing-lock literal-credential
  token_after_an_option:
    mcp: {command: [server, --token, hunter2]}  # expect: literal-credential
  token_in_the_environment:
    mcp: {command: [server], env: {API_TOKEN: hunter2}}  # expect: literal-credential
  token_in_a_header:
    mcp: {url: "${SERVER_URL}", headers: {Authorization: hunter2}}  # expect: literal-credential
  caller_in_a_command:
    mcp:  # expect: missing-lock
      command: [server, "${TENANT}"]  # expect: caller-scope
      env: {ZONE: "${TENANT}"}  # expect: caller-scope
  caller_in_an_origin:
    mcp:  # expect: missing-lock
      url: https://${TENANT}.example.com/mcp  # expect: caller-scope
  value_of_the_run:
    mcp: {command: [server, "{{ input }}"]}  # expect: unknown-path
