twincast: 1
name: explored-blocks
version: 1.0.0
description: Routes that only nested blocks, earlier turns or a model node's calls can decide.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
state:
  stage: {enum: [new, quoted, agreed], default: new}
  budget: number
input_schema:
  type: object
  properties:
    word: {type: string}
    budget: {}
    crates:
      type: array
      items:
        type: object
        properties: {boxes: {type: array, items: {type: object}}}
        required: [boxes]
  required: [word, crates]
tools:
  weigh:
    args: {code: string}
    http: {url: "${DEPOT_URL}/boxes/{{ code }}"}
  poll:
    http: {url: "${DEPOT_URL}/progress"}
  open_case:
    description: Open a case.
    http: {method: POST, url: "${DEPOT_URL}/cases"}
  close_case:
    description: Close the case.
    http: {method: DELETE, url: "${DEPOT_URL}/cases"}
guards:
  - {tool: weigh, max_calls: 5}
  - {tool: close_case, only_after: open_case}
  - {tool: open_case, max_repeats: 1}
  - {redact: email, tool: 요약, check: tool_args}
graph:
  concurrency: 2
  nodes:
    step:
      route:
        quote: {at: run.state.stage, const: new}
        agree: {all: [{at: run.state.stage, const: quoted}, {at: input.word, const: "yes"}]}
        ship: {at: run.state.stage, const: agreed}
    quoted: {after: step.quote, set: {stage: quoted, budget: "{{ input.budget }}"}}
    agreed: {after: step.agree, set: {stage: agreed}}
    wealth: {after: step.ship, route: {rich: {at: run.state.budget, minimum: 9000}}}
    crates:
      after: step.ship
      each: input.crates
      concurrency: 2
      graph:
        nodes:
          boxes:
            each: item.boxes
            graph:
              concurrency: 2
              nodes:
                kind: {route: {glass: {at: item.material, const: glass}}}
                weight: {after: kind.glass, tool: weigh, with: {code: "{{ item.code }}"}}
                load: {route: {heavy: {at: weight.grams, minimum: 70000}}}
                insured: {after: [load.heavy, wealth.rich], prompt: Insure it., input: "{{ item }}"}
              output: "{{ load }}"
          cover: {route: {all_heavy: {at: boxes, minItems: 3, items: {const: heavy}}}}
        output: "{{ cover }}"
    waited:
      after: step.otherwise
      repeat: {until: {at: last.done, const: true}, max: 3}
      graph:
        nodes:
          progress: {tool: poll}
          pace: {route: {stuck: {at: progress.percent, const: 13}}}
        output: "{{ progress }}"
    요약:
      after: step.quote
      prompt: Sum up {{ input.word }}.
      input: "{{ input }}"
      tools: [open_case, close_case]
      output_schema: {type: object, properties: {risk: {type: integer}}, required: [risk]}
    risk: {route: {high: {at: 요약.risk, minimum: 77}}}
  output: {crates: "{{ crates }}", waited: "{{ waited }}", risk: "{{ risk }}"}
