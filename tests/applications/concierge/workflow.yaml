twincast: 1
name: concierge
version: 1.0.0
description: Answers a hotel's guests. The run's caller chooses the model's API.

files: {accept: [image/*, application/pdf, .csv], max: 3}
state: {last: {type: string, default: nothing}}
history: {turns: 2}

tools:
  find_guest:
    description: Look up a guest.
    args: {email: string, nights: {type: integer, optional: true}}
    host: true
    read_only: true
  book:
    description: Book a room.
    args: {room: string}
    host: true
    timeout: 0.5
  refund:
    description: Pay money back.
    args: {amount: integer}
    host: true
  stamp:
    description: Stamp a document.
    args: {document: file}
    host: true
    artifact: true
  cancel_room:
    description: Cancel a room.
    args: {room: string}
    http: {method: POST, url: "${HOTEL_URL}/cancel"}

guards:
  - {approve: true, tool: refund}

graph:
  nodes:
    api:
      route:
        openai: {at: run.caller, const: openai}
        anthropic: {at: run.caller, const: anthropic}
    before: {value: "{{ run.state.last }}"}
    keep: {set: {last: "{{ input }}"}, after: before}
    responses:
      after: api.openai
      model: {provider: openai, name: m, base_url: "${LLM_URL}", api_key: "${LLM_KEY}", stream: true}
      prompt: "The last message was: {{ before }}"
      input: "{{ input }}"
      tools: [find_guest]
      judge: {criteria: {polite: {not_matches: RUDE}}}
    messages:
      after: api.anthropic
      model: {provider: anthropic, name: m, base_url: "${LLM_URL}", api_key: "${LLM_KEY}", stream: true, max_tokens: 100}
      prompt: "The last message was: {{ before }}"
      input: "{{ input }}"
      tools: [find_guest]
      judge: {criteria: {polite: {not_matches: RUDE}}}
    chat:
      after: api.otherwise
      model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}", api_key: "${LLM_KEY}", stream: true}
      prompt: "The last message was: {{ before }}"
      input: "{{ input }}"
      tools: [find_guest, book, refund, stamp, cancel_room]
      judge: {criteria: {polite: {not_matches: RUDE}}}
      history: true
      files: true
    reply: {first: [responses, messages, chat]}
  output: "{{ reply }}"
