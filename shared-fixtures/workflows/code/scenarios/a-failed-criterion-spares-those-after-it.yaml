input: Say it.
model:
  - say: "{ Not JSON, and with no end"
  - say: "{ Not JSON either, but this one is so long that the next criterion is not asked about it."
expect:
  stop_reason: criteria_unmet
  criteria: {ends_well: true, shorter_than_a_page: false}
