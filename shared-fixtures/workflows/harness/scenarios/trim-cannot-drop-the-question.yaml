input: Read.
model:
  - call:
      trimmed:
        input: >-
          The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
          dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
          lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
          the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
          over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
          jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
          fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
          brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
          quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
          The quick brown fox jumps over the lazy dog.
  - say: Too long.
expect:
  tools_used: [{name: trimmed, status: error}]
  requests:
    3.model.2: {contains: [budget_exceeded, do not fit in context.window]}
