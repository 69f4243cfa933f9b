# Dropping the first result alone would make enough room.
input: Read.
session: has-no-effect-below
model:
  - call: {trimmed: {input: Read the book.}}
  - say: Read.
tools:
  trimmed:
    model:
      - call: [{read: {page: 1}}, {read: {page: 2}}]
      - call: {read: {page: 3}}
      - call: {read: {page: 4}}
      - say: Read.
    tools:
      read:
        - text: >-
            Page one. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
            over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
            jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
            brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
        - text: Page two.
        - text: Page three.
        - text: >-
            Page four. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
            over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
            jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
            brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
expect:
  stop_reason: completed
  requests:
    3.tool.trimmed.1/6.model.3: {contains: [call_1_1, Page one., call_1_2, Page two., Page three.]}
    3.tool.trimmed.1/8.model.4:
      contains: [Read the book., '"id":"call_2_1"', Page three., '"id":"call_3_1"', Page four.]
      lacks: [call_1_1, Page one., call_1_2, Page two., Cut here]
