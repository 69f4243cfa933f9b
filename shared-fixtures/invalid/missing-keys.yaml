name: desk  # expect: missing-key missing-key missing-key missing-key
