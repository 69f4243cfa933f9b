twincast: 1
name: desk
version: 1.0.0
model:
  provider: openai-compatible
  name: granite
  base_url: ${LLM_URL}
prompt: Help.
env:
  API:
    default: http://localhost:8000  # expect: literal-address
tools:
  injected:
    http: {url: '${API}/a'}
  named:
    http: {url: 'http://LOCALHOST/a'}  # expect: literal-address
  private:
    http: {url: 'http://10.0.0.5/a'}  # expect: literal-address
  decimal:
    http: {url: 'http://2130706433/a'}  # expect: literal-address
  short:
    http: {url: 'http://0x7f.1/a'}  # expect: literal-address
  mapped:
    http: {url: 'http://[::ffff:127.0.0.1]/a'}  # expect: literal-address
  port:
    http: {url: 'http://127.0.0.1:${PORT}/a'}  # expect: literal-address
