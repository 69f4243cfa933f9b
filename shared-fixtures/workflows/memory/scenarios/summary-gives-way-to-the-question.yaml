earlier:
  - input: Turn one.
    model:
      - say: &long >-
          Long. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
          lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
          the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
          over the lazy dog. The quick brown fox jumps over the lazy dog.
input: >-
  Nearly too long. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
  the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
  lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
  dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
  The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
summary: [{say: *long}]
model: [{say: Done.}]
expect:
  stop_reason: completed
  requests:
    3.model.1: {lacks: [Notes on, Turn one.]}
