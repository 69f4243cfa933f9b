input: &long >-
  The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
  brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
  fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
  jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
  over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
  the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
  lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
  dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
  The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick
  brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown
  fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox
  jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
  over the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over
  the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the
  lazy dog.
earlier:
  - {input: Turn one., model: [{say: *long}]}
summary: [{say: *long}]
model: [{say: Done.}]
expect:
  stop_reason: completed
  requests:
    3.model.1: {lacks: [Notes on, Turn one.]}
