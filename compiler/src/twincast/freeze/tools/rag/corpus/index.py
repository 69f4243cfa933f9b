"""Computes every BM25 weight, so that an engine only has to add integers.

IEEE 754 fixes the result of each array operation here, so all machines find the same weights.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from decimal import Context

import numpy as np

from twincast_runtime.spec import IndexRules

from .alphabet import ENDINGS, alphabet
from .code_points import Array
from .occurrences import Counts, Occurrences
from .passages import Passage
from .short_words import SHORT_WORDS
from .writing import Indexed

_K1 = 1.2
_B = 0.75
_SCALE = 1000
# `math.log` is the platform's, and its last digit could change a build.
_EXACT = Context(prec=20)


def build_index(passages: list[Passage]) -> Indexed:
    occurrences = Occurrences(passages)
    rules: IndexRules = {"alphabet": alphabet(), "endings": ENDINGS, "scale": _SCALE}
    if occurrences.has_han_or_hangul:
        rules["short_words"] = SHORT_WORDS
    return Indexed(rules, passages, _postings(occurrences))


def _postings(occurrences: Occurrences) -> Iterator[tuple[str, str]]:
    lengths = occurrences.lengths
    mean_length = sum(lengths) / len(lengths) or 1
    dampings = _K1 * (1 - _B + _B * np.array(lengths) / mean_length)
    numerals = _numerals(max(len(lengths), round(_ceiling(1, len(lengths)))))
    for some in occurrences.counts():
        starts = np.cumsum(some.having) - some.having
        distances = np.diff(some.passages, prepend=0)
        distances[starts] = some.passages[starts]
        cells = numerals.take(np.stack([distances, _weights(some, dampings)], axis=1))
        # A line for each term: its first space becomes a line break, and all padding goes.
        cells.view(np.uint8)[starts, 0] = ord("\n")
        lines = cells.tobytes().translate(None, b"\0").decode().split("\n")
        yield from zip(some.terms, lines[1:], strict=True)


def _weights(some: Counts, dampings: Array) -> Array:
    distinct, places = np.unique(some.having, return_inverse=True)
    ceilings = np.array([_ceiling(having, len(dampings)) for having in distinct.tolist()])
    ceilings = np.repeat(ceilings[places], some.having)
    weights: Array = np.rint(ceilings * some.counts / (some.counts + dampings[some.passages]))
    return weights.clip(min=1).astype(np.int64)


def _numerals(highest: int) -> Array:
    """By number, a space and its digits, padded with zero bytes to one width."""
    return np.array([b" %d" % number for number in range(highest + 1)])


@functools.cache
def _ceiling(having: int, total: int) -> float:
    """What a term's weight in a passage approaches as the passage repeats it.

    The term's rarity is ln(1 + (total - having + 0.5) / (having + 0.5)), which is never negative.
    """
    rarity = float(_EXACT.ln(_EXACT.divide(2 * total + 2, 2 * having + 1)))
    return _SCALE * (_K1 + 1) * rarity
