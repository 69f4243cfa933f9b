input: Read the book.
model:
  - call: {read: {page: 1}}
  - call: {read: {page: 2}}
  - call: {read: {page: 3}}
  - say: Read.
summary:
  - say: First notes.
  - say: Second notes.
tools:
  read:
    - text: >-
        Page one. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
        the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
        over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
        jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
        fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
        brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
        quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
    - text: >-
        Page two. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
        the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
        over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
        jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
        fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
        brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
        quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
    - text: >-
        Page three. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
        the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
        over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
        jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
        fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
        brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
        quick brown fox jumps over the lazy dog.
expect:
  stop_reason: completed
  requests:
    5.summary.1: {contains: Page one., lacks: [Page two., '"tools"', tool_choice]}
    6.model.3:
      contains:
        - 'First notes.","role":"user"},{"content":"Noted.","role":"assistant"},{"content":"Read the book."'
        - Page two.
        - tool_choice
      lacks: [Page one., call_1_1]
    8.summary.2: {contains: [First notes., Page two.]}
    9.model.4: {contains: [Second notes., Page three.], lacks: [First notes., Page two.]}
