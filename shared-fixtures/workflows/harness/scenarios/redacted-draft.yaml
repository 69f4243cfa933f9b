input: Who knows?
model:
  - say: Perhaps lee@example.com.
expect: {stop_reason: criteria_unmet}
