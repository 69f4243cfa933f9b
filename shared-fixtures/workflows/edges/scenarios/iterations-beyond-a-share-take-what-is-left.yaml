# The first worker gets the turn that the second does not need.
input: {case: steps, items: [a, b]}
tools:
  by_steps:
    tools:
      worker:
        - model:
            - call: [{read: {}}]
            - call: [{read: {}}]
            - say: done
          tools: {read: {text: page}}
        - model:
            - say: done
expect:
  final_output: '["done","done"]'
  tools_used:
    - {name: by_steps, status: ok}
    - {name: by_steps/worker, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker, status: ok}
