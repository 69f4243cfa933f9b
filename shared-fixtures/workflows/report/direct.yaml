twincast: 1
name: direct
version: 1.0.0
description: Renders the payload that it is given.
tools:
  page:
    render: {template: page.html}
graph:
  nodes:
    drawn: {tool: page, with: {reportJson: "{{ input }}"}}
  output: {rendered: true}
