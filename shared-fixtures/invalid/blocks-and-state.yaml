twincast: 1
name: bad-blocks
version: 1.0.0
judge: {criteria: {short: {matches: a}}} # expect: conflicting-keys
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
state:
  topic: {type: string, default: ""}
  count: {type: integer, default: many} # expect: wrong-type
  _hidden: string # expect: invalid-name
  odd: txt # expect: invalid-schema
  visits: 0 # expect: wrong-type
tools:
  get_order:
    http: {method: GET, url: "${SHOP_URL}/orders/{{ run.state.topic }}"} # expect: unknown-path
graph:
  nodes:
    silent: {prompt: Say something.} # expect: missing-key
    named: {prompt: Name it., input: "{{ input }}"}
    member: {value: "{{ named.title }}"} # expect: unknown-path
    armed: {prompt: Look it up., input: x, tools: [get_ordr]} # expect: unknown-tool
    lost: {prompt: "About {{ nothing }}.", input: x} # expect: unknown-path
    hot: {prompt: Guess., input: x, model: {temprature: 1}} # expect: unknown-key
    moved: {prompt: Guess., input: x, model: {base_url: "${URL}", name: big}} # expect: missing-key
    shown:
      prompt: Count.
      input: x
      output_schema: {type: integer}
      examples: [{input: a b, output: two}] # expect: wrong-type
    reused: {tool: named} # expect: unknown-tool
    unknown: {set: {topik: x}} # expect: unknown-path
    mistyped: {set: {count: many}} # expect: wrong-type
    unread: {value: "{{ run.state.topik }}"} # expect: unknown-path
    size: {route: {large: {at: input, minLength: 100}}}
    parts:
      each: input | parse
      concurrency: 2
      graph:
        nodes:
          named: {value: 1} # expect: invalid-name
          racing: {set: {topic: "{{ item }}"}} # expect: conflicting-keys
          huge: {value: 1, after: size.huge} # expect: unknown-port
        output: "{{ huge }}"
    fixed: {each: [en, fr], tool: get_order} # expect: invalid-value
    letters: {each: input, tool: get_order} # expect: wrong-type
    bare: {value: "{{ state.topic }}"} # expect: unknown-path
    pasted: {python: 'def main(): return "{{ input }}"'} # expect: literal-placeholder
    outside: {value: "{{ huge }}"} # expect: unknown-path
    itself: # expect: graph-cycle
      graph:
        nodes:
          inner: {value: "{{ itself }}"}
        output: "{{ inner }}"
  output: "{{ named }}"
