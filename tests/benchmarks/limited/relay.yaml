twincast: 1
name: relay
version: 1.0.0
description: Sends on what a service gives.
tools:
  get:
    description: Get a body.
    args: {name: string}
    http: {method: GET, url: "${SERVICE_URL}/{{ name }}"}
  put:
    description: Store a body.
    args: {body: {type: [array, object]}}
    http: {method: PUT, url: "${SERVICE_URL}/stored"}
graph:
  nodes:
    got: {tool: get, with: {name: "{{ input }}"}}
    stored: {tool: put, with: {body: "{{ got }}"}}
  output: "{{ stored }}"
