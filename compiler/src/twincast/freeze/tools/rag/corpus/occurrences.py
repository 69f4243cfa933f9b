"""Finds every term of every passage, with numpy, for many passages at a time.

The engines' `Tokenizer` and `ShortWordFinder` define the terms. They are too slow for a corpus, so
this module applies their rules to arrays of code points, and test_corpus_index.py compares the two.

A term is a *word* of letters, or else a *pair* of characters, whose second may be missing.
"""

from __future__ import annotations

import bisect
import functools
import itertools
import operator
from array import array
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import is_normalized

import numpy as np

from twincast_runtime.values.json import sorted_keys
from twincast_runtime.values.tokens import ShortWordFinder, Tokenizer

from .alphabet import alphabet
from .code_points import (
    BEGINS_PARTICLE,
    CODE_BITS,
    CODES,
    HAN,
    HANGUL,
    LETTER,
    PAIRED,
    PARTICLE,
    Array,
    are,
    as_codes,
    as_text,
    tables,
)
from .passages import Passage
from .short_words import SHORT_WORDS
from .vocabulary import STOP_WORD, Vocabulary
from .writing import groups

# Arrays of this length stay in the processor's cache.
_AT_A_TIME = 1 << 16
# An occurrence is 64 bits: the key of its term, and then the number of its passage.
_PASSAGE_BITS = 27
# Until all words are known, the key of a word is its number with this bit.
_WORD = 1 << 2 * CODE_BITS
_LONGEST_NOUN = 1 + max(map(len, SHORT_WORDS["particles"]))

_is_normal = functools.partial(is_normalized, "NFKC")


class Counts(NamedTuple):
    """Some terms in order. Each is in `having` passages, whose numbers and counts follow on."""

    terms: list[str]
    having: Array
    passages: Array
    counts: Array


class Occurrences:
    """All occurrences of terms in some passages, and the length of each passage in tokens."""

    def __init__(self, passages: list[Passage]) -> None:
        self.lengths: list[int] = []
        self.has_han_or_hangul = False
        self._found = array("Q")
        vocabulary = Vocabulary()
        for group in groups(passages, _AT_A_TIME):
            self._add(group, vocabulary)
        words = sorted_keys(vocabulary.terms)
        self._words = np.array(words, object)
        initials = tables().order.take(as_codes("".join(word[0] for word in words)))
        self._word_keys = (initials << CODE_BITS) + np.arange(len(words))
        self._sort(initials, np.argsort([vocabulary.terms[word] for word in words]))

    def counts(self) -> Iterator[Counts]:
        """Hands out all terms in the order of their UTF-16 units, and frees their memory."""
        found = self._found
        while found:
            last_key = found[max(len(found) - _AT_A_TIME, 0)] >> _PASSAGE_BITS
            cut = bisect.bisect(found, -(last_key + 1 << _PASSAGE_BITS), key=operator.neg)
            occurrences, counts = _repeats(np.frombuffer(found[cut:], np.uint64)[::-1])
            del found[cut:]
            keys, passages = _unpacked(occurrences)
            keys, having = _repeats(keys)
            yield Counts(self._terms(keys), having, passages, counts)

    def _add(self, passages: list[Passage], vocabulary: Vocabulary) -> None:
        known = tables()
        texts = _normalized([text for _, text in passages])
        # With a space on either side, each character of a passage has two neighbours.
        codes = known.folded.take(as_codes(f" {' '.join(texts)}  "), mode="clip")
        kinds = known.kinds.take(codes)
        owners = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
        first = len(self.lengths)

        words = _words(codes, kinds, vocabulary)
        starts, pairs = _pairs(codes, kinds)
        tokens = owners[np.concatenate([words[0], starts])]
        self.lengths += np.bincount(tokens, minlength=len(texts)).tolist()
        # A Han character that is a token would count twice.
        is_new = (pairs % CODES != 0) | ~are(kinds[starts], HAN)
        is_pdf = np.array([source.lower().endswith(".pdf") for source, _ in passages])
        found = [words, (starts[is_new], pairs[is_new]), _short_words(codes, kinds)]
        if is_pdf.any():
            ends, wrapped = _wrapped_pairs(codes, kinds)
            found.append((ends[is_pdf[owners[ends]]], wrapped[is_pdf[owners[ends]]]))
        for places, keys in found:
            self._found.frombytes(_packed(keys, owners[places] + first).tobytes())
        for places, _ in found[1:]:
            self.has_han_or_hangul |= bool(are(kinds[places], HAN | HANGUL).any())

    def _sort(self, initials: Array, ranks: Array) -> None:
        """Gives each term a key that sorts as its text does, and puts the first term last.

        No word begins as a pair does. So a key is made of the characters of a pair or the initial
        of a word, plus the number of words that come before the term.
        """
        words_before = np.searchsorted(initials, np.arange(CODES))
        by_number = self._word_keys[ranks.astype(int)]
        found = np.frombuffer(self._found, np.uint64)
        for start in range(0, len(found), _AT_A_TIME):
            some = found[start : start + _AT_A_TIME]
            keys, passages = _unpacked(some)
            is_word = keys >= _WORD
            keys[is_word] = by_number[keys[is_word] - _WORD]
            keys[~is_word] += words_before[keys[~is_word] >> CODE_BITS]
            some[:] = ~_packed(keys, passages)
        found.sort()
        np.invert(found, out=found)

    def _terms(self, keys: Array) -> list[str]:
        words_before = np.searchsorted(self._word_keys, keys)
        is_word = np.searchsorted(self._word_keys, keys, "right") > words_before
        pairs = tables().by_order.take(np.stack(divmod(keys - words_before, CODES), axis=1))
        # numpy leaves out the zero that stands for a missing second character.
        terms = pairs.view("<U2").ravel().astype(object)
        terms[is_word] = self._words[words_before[is_word]]
        return list(terms)


def _normalized(texts: list[str]) -> list[str]:
    """Little needs normalising once the punctuation is gone, and only that takes the slow way."""
    if all(map(_is_normal, texts)):
        return texts
    bare = as_text(tables().bare.take(as_codes("".join(texts)), mode="clip"))
    bounds = itertools.pairwise(itertools.accumulate(map(len, texts), initial=0))
    texts = [bare[start:end] for start, end in bounds]
    return [text if _is_normal(text) else _folded(text) for text in texts]


def _folded(text: str) -> str:
    fold = _tokenizer().fold
    return " ".join([part if _is_normal(part) else fold(part) for part in text.split(" ")])


# Each of these gives the places of some terms, and their keys.


def _words(codes: Array, kinds: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    starts, ends = _runs(are(kinds, LETTER))
    found = vocabulary.numbers(codes, starts, ends)
    return starts[found != STOP_WORD], found[found != STOP_WORD] + _WORD


def _pairs(codes: Array, kinds: Array) -> tuple[Array, Array]:
    """The last character of a run begins no pair, unless it is also the first."""
    is_paired = are(kinds, PAIRED)
    starts = np.flatnonzero(is_paired[1:-1] & (is_paired[2:] | ~is_paired[:-2])) + 1
    return starts, _pair_keys(codes, kinds, starts, starts + 1)


def _wrapped_pairs(codes: Array, kinds: Array) -> tuple[Array, Array]:
    """A PDF does not say whether a Korean line ends inside a word, so the pair across it counts."""
    is_hangul = are(kinds, HANGUL)
    ends = np.flatnonzero(is_hangul[:-2] & (codes[1:-1] == ord("\n")) & is_hangul[2:])
    return ends, _pair_keys(codes, kinds, ends, ends + 2)


def _short_words(codes: Array, kinds: Array) -> tuple[Array, Array]:
    """Every Han character, and the Korean nouns of one syllable."""
    starts, ends = _runs(are(kinds, HANGUL))
    may_be_noun = are(kinds[starts + 1], BEGINS_PARTICLE) & (ends - starts <= _LONGEST_NOUN)
    starts, ends = starts[may_be_noun], ends[may_be_noun]
    text, nouns = as_text(codes) if len(starts) else "", _finder().nouns
    bounds = zip(starts.tolist(), ends.tolist(), strict=True)
    is_noun = np.array([bool(nouns(text[start:end])) for start, end in bounds], bool)
    places = np.concatenate([starts[is_noun], np.flatnonzero(are(kinds, HAN))])
    return places, tables().order.take(codes[places]) << CODE_BITS


def _pair_keys(codes: Array, kinds: Array, firsts: Array, seconds: Array) -> Array:
    """Stemming takes a Korean particle off a pair, and no other ending fits one."""
    order = tables().order
    has_second = kinds[seconds] & (PAIRED | PARTICLE) == PAIRED
    keys: Array = order.take(codes[firsts]) << CODE_BITS | order.take(codes[seconds]) * has_second
    return keys


def _runs(is_inside: Array) -> tuple[Array, Array]:
    """Where each run of true values starts and ends. The first and the last value are false."""
    edges = np.flatnonzero(is_inside[1:] != is_inside[:-1]) + 1
    return edges[::2], edges[1::2]


def _repeats(values: Array) -> tuple[Array, Array]:
    """Each of the sorted values once, and how often it was there."""
    starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
    return values[starts], np.diff(starts, append=len(values))


def _packed(keys: Array, passages: Array) -> Array:
    packed: Array = keys.astype(np.uint64) << _PASSAGE_BITS | passages.astype(np.uint64)
    return packed


def _unpacked(occurrences: Array) -> tuple[Array, Array]:
    keys, passages = occurrences >> _PASSAGE_BITS, occurrences & (1 << _PASSAGE_BITS) - 1
    return keys.view(np.int64), passages.view(np.int64)


@functools.cache
def _tokenizer() -> Tokenizer:
    return Tokenizer(alphabet())


@functools.cache
def _finder() -> ShortWordFinder:
    return ShortWordFinder(SHORT_WORDS)
