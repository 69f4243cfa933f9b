# The second worker needs just its share, so none is left for a third turn.
input: {case: steps, items: [a, b]}
tools:
  by_steps:
    tools:
      worker:
        - model:
            - call: [{read: {}}]
            - call: [{read: {}}]
          tools: {read: {text: page}}
        - model:
            - call: [{read: {}}]
            - say: done
          tools: {read: {text: page}}
expect:
  error: node_failed
  tools_used:
    - {name: by_steps, status: error}
    - {name: by_steps/worker, status: error}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker, status: ok}
    - {name: by_steps/worker/read, status: ok}
