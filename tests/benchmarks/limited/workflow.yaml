twincast: 1
name: limited
version: 1.0.0
description: Does what its input names, within one second.
input_schema: {type: object, properties: {to: {type: string}, input: {type: string}}}
tools:
  ask: {workflow: ask.yaml}
  fetch: {workflow: fetch.yaml}
  relay: {workflow: relay.yaml}
  screen: {workflow: screen.yaml}
  spin: {workflow: ../../runs/heavy/spin.yaml}
graph:
  nodes:
    to:
      route:
        ask: {at: input.to, const: ask}
        fetch: {at: input.to, const: fetch}
        relay: {at: input.to, const: relay}
        spin: {at: input.to, const: spin}
    ask: {after: to.ask, tool: ask, with: &given {input: "{{ input.input }}"}}
    fetch: {after: to.fetch, tool: fetch, with: *given}
    relay: {after: to.relay, tool: relay, with: *given}
    spin: {after: to.spin, tool: spin, with: *given}
    screen: {after: to.otherwise, tool: screen, with: *given}
  output: done
limits: {seconds: 1}
