# Branches may use up a budget to the last.
input: {case: cost, items: [a, b]}
tools:
  by_cost:
    tools:
      worker:
        - model:
            - {say: done, usage: {input_tokens: 150, output_tokens: 0}}
        - model:
            - {say: done, usage: {input_tokens: 250, output_tokens: 0}}
expect:
  final_output: '["done","done"]'
  tools_used:
    - {name: by_cost, status: ok}
    - {name: by_cost/worker, status: ok}
    - {name: by_cost/worker, status: ok}
