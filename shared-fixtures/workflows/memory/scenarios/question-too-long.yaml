input: >-
  Too long. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy
  dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog.
  The quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog. The quick brown fox jumps over the lazy dog. The
  quick brown fox jumps over the lazy dog.
expect: {stop_reason: budget_exceeded, error: context_window}
