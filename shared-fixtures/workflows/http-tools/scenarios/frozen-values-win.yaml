input: Note it.
env: {TRACE: null}
caller: E1001
model:
  - call: {add_note: {text: hello, tenant: other}}
  - say: Noted.
tools:
  add_note: {status: 201, json: {ok: true}}
expect:
  stop_reason: completed
  requests:
    2.tool.add_note.1:
      method: POST
      headers: {x-author: null}
      body: '{"by":"E1001","region":"eu west","tenant":"acme","text":"hello"}'
