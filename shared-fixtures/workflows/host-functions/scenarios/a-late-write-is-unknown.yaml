input: Tell them.
model:
  - call: {notify: {}}
  - say: They may have been told.
tools:
  notify: {fault: stall}
expect:
  tools_used: [{name: notify, status: unknown}]
  requests:
    2.tool.notify.1: {body: {}, attempts: 1}
