twincast: 1
name: doubled
version: 1.0.0
description: Has a pattern with back references.
input_schema: {type: string, pattern: '(.*)(.*)(.*)\1\2\3[^a]a'}
graph:
  nodes:
    taken: {value: taken}
  output: "{{ taken }}"
