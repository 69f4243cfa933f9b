# Nothing is left for the third worker.
input: {case: tokens, items: [a, b, c]}
tools:
  by_tokens:
    tools:
      worker:
        - model:
            - {say: done, usage: {input_tokens: 200, output_tokens: 0}}
        - model:
            - {say: done, usage: {input_tokens: 200, output_tokens: 0}}
expect:
  error: node_failed
  tools_used:
    - {name: by_tokens, status: error}
    - {name: by_tokens/worker, status: ok}
    - {name: by_tokens/worker, status: ok}
    - {name: by_tokens/worker, status: error}
