# Notes that are too long are cut to their share, so the later turn still fits.
earlier:
  - input: Turn one.
    model:
      - say: &long >-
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
          the lazy dog. The quick brown fox jumps over the lazy dog. The quick brown fox jumps
          over the lazy dog.
  - {input: Turn two., model: [{say: *long}]}
input: Turn three.
summary: [{say: *long}]
model: [{say: Done.}]
expect:
  stop_reason: completed
  requests:
    2.summary.1: {contains: Turn one., lacks: Turn two.}
    3.model.1: {contains: [Notes on, Cut here, Turn two., Turn three.], lacks: Turn one.}
