input: Read the orders.
model:
  - call: {get_order: {id: A-1}}
  - call: {get_order: {id: A-2}}
  - call: {get_order: {id: A-3}}
  - say: Read.
summary:
  - say: First notes.
  - say: Second notes.
tools:
  get_order:
    - json:
        - Order one.
        - &long >-
          The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
          dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
          lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
          the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
          over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
          jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
          fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
          brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
          quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
          The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
          dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
          lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
          the lazy dog.
    - json: [Order two., *long]
    - json: [Order three., *long]
expect:
  stop_reason: completed
  requests:
    5.summary.1: {contains: Order one., lacks: [Order two., '"tools"', tool_choice]}
    6.model.3:
      contains:
        - 'First notes.","role":"user"},{"content":"Noted.","role":"assistant"},{"content":"Read the'
        - Order two.
        - tool_choice
      lacks: [Order one., call_1_1]
    8.summary.2: {contains: [First notes., Order two.]}
    9.model.4: {contains: [Second notes., Order three.], lacks: [First notes., Order two.]}
