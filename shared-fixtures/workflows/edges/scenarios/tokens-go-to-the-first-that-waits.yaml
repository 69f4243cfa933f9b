# Both have used their share, and what is left lets only one go on.
input: {case: tokens, items: [a, b]}
tools:
  by_tokens:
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
    - {name: by_tokens, status: error}
    - {name: by_tokens/worker, status: ok}
    - {name: by_tokens/worker/read, status: ok}
    - {name: by_tokens/worker, status: error}
    - {name: by_tokens/worker/read, status: ok}
