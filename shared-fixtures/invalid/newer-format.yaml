twincast: 2  # expect: newer-format
name: from-the-future
key_of_a_later_format: true
