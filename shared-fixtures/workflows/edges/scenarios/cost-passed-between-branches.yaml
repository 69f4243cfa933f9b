# Each call used more than was expected, which shows only at the merge.
input: {case: cost, items: [a, b]}
tools:
  by_cost:
    tools:
      worker:
        - model:
            - {say: done, usage: {input_tokens: 200, output_tokens: 0}}
        - model:
            - {say: done, usage: {input_tokens: 201, output_tokens: 0}}
expect:
  error: node_failed
  tools_used:
    - {name: by_cost, status: error}
    - {name: by_cost/worker, status: ok}
    - {name: by_cost/worker, status: ok}
