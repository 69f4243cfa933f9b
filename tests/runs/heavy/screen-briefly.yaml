twincast: 1
name: screen-briefly
version: 1.0.0
description: Has a guard that takes longer than its limit.
graph:
  nodes:
    taken: {value: taken}
  output: "{{ taken }}"
guards:
  - {redact: {pattern: '(.{1,900})\1[^ab]a', replacement: "-"}, check: input}
limits: {seconds: 1}
