# The first worker gets the call that the second does not need.
input: {case: steps, items: [a, b]}
tools:
  by_steps:
    tools:
      worker:
        - model:
            - call: [{read: {}}, {read: {}}, {read: {}}]
            - say: done
          tools: {read: {text: page}}
        - model:
            - call: [{read: {}}]
            - say: done
          tools: {read: {text: page}}
expect:
  final_output: '["done","done"]'
  tools_used:
    - {name: by_steps, status: ok}
    - {name: by_steps/worker, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker, status: ok}
    - {name: by_steps/worker/read, status: ok}
