# Branches may use up a budget to the last.
input: {case: tokens, items: [a, b]}
tools:
  by_tokens:
    tools:
      worker:
        - model:
            - {say: done, usage: {input_tokens: 150, output_tokens: 0}}
        - model:
            - {say: done, usage: {input_tokens: 250, output_tokens: 0}}
expect:
  final_output: '["done","done"]'
  tools_used:
    - {name: by_tokens, status: ok}
    - {name: by_tokens/worker, status: ok}
    - {name: by_tokens/worker, status: ok}
