"""Text as an array of code points, and the alphabet as tables to look them up in."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .alphabet import KOREAN_PARTICLES, alphabet
from .short_words import SHORT_WORDS

Array: TypeAlias = NDArray[Any]

# Every character of a term is below U+40000.
CODE_BITS = 18
CODES = 1 << CODE_BITS
# The kinds of character, a bit for each.
LETTER, PAIRED, HAN, HANGUL, PARTICLE, BEGINS_PARTICLE = (1 << bit for bit in range(6))


class Tables(NamedTuple):
    """What is known of each code point.

    `bare` has a space for each that has no bearing on any term, and `folded` is that in lower case.
    Their last entry stands for all higher code points.
    `order` is a code point's place in the order of UTF-16, and `by_order` is the way back.
    """

    kinds: Array
    bare: Array
    folded: Array
    order: Array
    by_order: Array


@functools.cache
def tables() -> Tables:
    known = alphabet()
    kinds = np.zeros(CODES + 1, np.uint8)
    kinds[_within(known["letters"])] |= LETTER
    kinds[_within(known["paired"])] |= PAIRED
    kinds[_within(SHORT_WORDS["characters"])] |= HAN
    kinds[ord("가") : ord("힣") + 1] |= HANGUL
    kinds[as_codes(KOREAN_PARTICLES)] |= PARTICLE
    kinds[as_codes("".join(each[0] for each in SHORT_WORDS["particles"]))] |= BEGINS_PARTICLE
    codes = np.arange(CODES + 1, dtype="<u4")
    matters = (kinds != 0) | _within(known["normalized"]) | (codes == ord("\n"))
    bare = np.where(matters, codes, ord(" ")).astype("<u4")
    folded = bare.copy()
    folded[as_codes(known["capitals"])] = as_codes(known["small"])
    by_order = np.concatenate([codes[:0xE000], codes[0x10000:CODES], codes[0xE000:0x10000]])
    order = np.empty(CODES, np.int64)
    order[by_order] = codes[:CODES]
    return Tables(kinds, bare, folded, order, by_order.astype("<u4"))


def as_codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def as_text(codes: Array) -> str:
    return codes.tobytes().decode("utf-32-le")


def are(kinds: Array, kind: int) -> Array:
    return (kinds & kind).astype(bool)


def _within(ranges: Iterable[tuple[int, int]]) -> Array:
    is_within = np.zeros(CODES + 1, bool)
    for first, last in ranges:
        is_within[first : last + 1] = True
    return is_within
