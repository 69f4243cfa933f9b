twincast: 1
name: heavy
version: 1.0.0
description: Hands its input to the sub-workflow that it names.
input_schema:
  type: object
  properties: {to: {type: string}, input: {}}
tools:
  address: {workflow: address.yaml}
  screen: {workflow: screen.yaml}
  doubled: {workflow: doubled.yaml}
  rows: {workflow: rows.yaml}
  spin: {workflow: spin.yaml}
  spin_briefly: {workflow: spin-briefly.yaml}
  screen_briefly: {workflow: screen-briefly.yaml}
  letters: {workflow: letters.yaml}
  pay_each: {workflow: pay-each.yaml}
  panel: {workflow: panel.yaml}
graph:
  nodes:
    to:
      route:
        address: {at: input.to, const: address}
        screen: {at: input.to, const: screen}
        doubled: {at: input.to, const: doubled}
        rows: {at: input.to, const: rows}
        spin: {at: input.to, const: spin}
        spin_briefly: {at: input.to, const: spin_briefly}
        screen_briefly: {at: input.to, const: screen_briefly}
        letters: {at: input.to, const: letters}
        pay_each: {at: input.to, const: pay_each}
    address: {after: to.address, tool: address, with: &given {input: "{{ input.input }}"}}
    screen: {after: to.screen, tool: screen, with: *given}
    doubled: {after: to.doubled, tool: doubled, with: *given}
    rows: {after: to.rows, tool: rows, with: *given}
    spin: {after: to.spin, tool: spin, with: *given}
    spin_briefly: {after: to.spin_briefly, tool: spin_briefly, with: *given}
    screen_briefly: {after: to.screen_briefly, tool: screen_briefly, with: *given}
    letters: {after: to.letters, tool: letters, with: *given}
    pay_each: {after: to.pay_each, tool: pay_each, with: *given}
    panel: {after: to.otherwise, tool: panel, with: *given}
    answer:
      first:
        [address, screen, doubled, rows, spin, spin_briefly, screen_briefly, letters, pay_each, panel]
  output: {answer: "{{ answer }}"}
guards:
  - {redact: {pattern: 'EMP-\d{4}', replacement: "[staff]"}, check: output}
  - {deny: embargoed, check: output}
