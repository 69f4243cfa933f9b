# Both have used their share, and what is left lets only one go on.
input: {case: cost, items: [a, b]}
tools:
  by_cost:
    tools:
      worker:
        - model:
            - {call: {read: {}}, usage: {input_tokens: 190, output_tokens: 0}}
            - {say: done, usage: {input_tokens: 20, output_tokens: 0}}
          tools: {read: {text: page}}
        - model:
            - {call: {read: {}}, usage: {input_tokens: 190, output_tokens: 0}}
          tools: {read: {text: page}}
expect:
  error: node_failed
  tools_used:
    - {name: by_cost, status: error}
    - {name: by_cost/worker, status: ok}
    - {name: by_cost/worker/read, status: ok}
    - {name: by_cost/worker, status: error}
    - {name: by_cost/worker/read, status: ok}
