# The second worker needs just its share, so the first must wait, and finds too little.
input: {case: steps, items: [a, b]}
tools:
  by_steps:
    tools:
      worker:
        - model:
            - call: [{read: {}}, {read: {}}, {read: {}}]
        - model:
            - call: [{read: {}}, {read: {}}]
            - say: done
          tools: {read: {text: page}}
expect:
  error: node_failed
  tools_used:
    - {name: by_steps, status: error}
    - {name: by_steps/worker, status: error}
    - {name: by_steps/worker, status: ok}
    - {name: by_steps/worker/read, status: ok}
    - {name: by_steps/worker/read, status: ok}
