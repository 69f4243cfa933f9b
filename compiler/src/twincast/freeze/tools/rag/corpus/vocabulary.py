"""Numbers the words of a corpus. Words that have the same stem have the same number."""

from __future__ import annotations

import numpy as np

from twincast_runtime.values.tokens import stem

from .alphabet import ENDINGS, STOP_WORDS
from .code_points import Array, as_text

STOP_WORD = -1

_SUFFIXES = tuple(ending["suffix"] for ending in ENDINGS)
_SLOT_BITS = 18
# Multiplying by this odd number mixes all the bits of a word into the highest ones.
_MIX = 0x9E3779B97F4A7C15
_NOT_ASCII = 0x8080808080808080
# By a word's length, the bits that it fills.
_FILLED = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


class Vocabulary:
    """The terms so far, each with its number.

    Looking up every word in a dictionary would take longer than all the rest of indexing. A word of
    up to eight ASCII characters fits in an integer, so those are first sought in an array.
    """

    def __init__(self) -> None:
        self.terms: dict[str, int] = {}
        self._by_word = dict.fromkeys(STOP_WORDS, STOP_WORD)
        self._cached_words = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._cached_numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def numbers(self, codes: Array, starts: Array, ends: Array) -> Array:
        """The number of each word in a text, or `STOP_WORD`."""
        words, fits = _as_integers(codes, starts, ends - starts)
        slots = (words * _MIX >> 64 - _SLOT_BITS).view(np.int64)
        numbers: Array = self._cached_numbers[slots].astype(np.int64)
        missed = np.flatnonzero(~fits | (self._cached_words[slots] != words))
        text = as_text(codes)
        bounds = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        numbers[missed] = [self._number(text[start:end]) for start, end in bounds]

        new = missed[fits[missed]]
        self._cached_words[slots[new]] = words[new]
        # Of several words for one slot, only one has got it.
        new = new[self._cached_words[slots[new]] == words[new]]
        self._cached_numbers[slots[new]] = numbers[new]
        return numbers

    def _number(self, word: str) -> int:
        number = self._by_word.get(word)
        if number is None:
            term = stem(word, ENDINGS) if word.endswith(_SUFFIXES) else word
            number = self._by_word[word] = self.terms.setdefault(term, len(self.terms))
        return number


def _as_integers(codes: Array, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Each word's characters as the bytes of an integer, and whether that holds the word whole."""
    content = np.minimum(codes, 0x80).astype(np.uint8).tobytes() + bytes(8)
    from_each_byte: Array = np.ndarray(len(codes), "<u8", content, strides=1)
    words = from_each_byte[starts] & _FILLED.take(lengths, mode="clip")
    return words, (lengths <= 8) & (words & _NOT_ASCII == 0)
