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
  brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
earlier:
  - {input: Turn one., model: [{say: *long}]}
summary: [{status: 400}]
expect: {stop_reason: model_error}
