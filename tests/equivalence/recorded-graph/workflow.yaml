twincast: 1
name: recorded-graph
version: 1.0.0
description: Code that reads the clock and draws ids, nested blocks, Hangul names and state.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
state:
  tickets: {type: array, default: []}
input_schema: {type: array, items: {type: array}}
tools:
  send:
    description: Send a box.
    args: {box: string}
    http: {method: POST, url: "${DEPOT_URL}/boxes"}
graph:
  concurrency: 2
  nodes:
    번호:
      with: {before: "{{ run.state.tickets }}"}
      python: |
        import uuid
        from datetime import date

        def main(before):
            return [*before, f"{date.today()} {uuid.uuid4()}"]
    keep: {set: {tickets: "{{ 번호 }}"}}
    상자들:
      each: input
      concurrency: 2
      graph:
        nodes:
          안쪽:
            each: item
            graph:
              concurrency: 2
              nodes:
                label: {javascript: "export const main = () => `${Date.now()} ${Math.random()}`"}
                보냄: {tool: send, with: {box: "{{ label }}"}}
                쪽지: {prompt: Write a note., input: "{{ item }}", tools: [send]}
              output: "{{ label }} {{ 보냄 }} {{ 쪽지 }}"
        output: "{{ 안쪽 }}"
  output: {tickets: "{{ run.state.tickets }}", boxes: "{{ 상자들 }}"}
