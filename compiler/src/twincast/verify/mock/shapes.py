"""Chooses a reply's wire shape: how it travels, in ways that leave its meaning as it is.

A client must read every one of them as it reads the plain reply. `framing` makes the bytes.
"""

from __future__ import annotations

import zlib
from enum import StrEnum
from random import Random
from typing import NamedTuple

from .responses import Response

# A scenario that sets one of these has chosen the reply's shape itself.
_OWN_SHAPE = frozenset(("connection", "content-encoding", "content-length", "transfer-encoding"))

# Near the limit of a reply's size, the bytes that a coding adds could pass it.
_LARGEST_CODED_BODY = 2**20


class Trait(StrEnum):
    """One way in which a reply differs from the plain one. The value is how a report names it."""

    LENGTH = "Content-Length"
    LENGTH_TWICE = "Content-Length twice"
    LENGTH_LISTED = "Content-Length as a list"
    UNTIL_CLOSE = "ended by a close"
    HTTP_1_0 = "HTTP/1.0"
    CHUNKED = "chunked"
    CHUNKED_WITH_LENGTH = "chunked with a Content-Length"

    TINY_CHUNKS = "tiny chunks"
    CHUNK_EXTENSIONS = "chunk extensions"
    CHUNK_ZEROS = "leading zeros in chunk sizes"
    CHUNK_PADDING = "spaces after chunk sizes"
    TRAILERS = "trailers"
    NO_LAST_CHUNK = "no last chunk after the last event"

    GZIP = "gzip"
    GZIP_MEMBERS = "gzip in two members"
    DEFLATE = "deflate"
    RAW_DEFLATE = "raw deflate"
    IDENTITY = "Content-Encoding: identity"

    UPPER_CASE = "upper-case names"
    PADDED_VALUES = "padded values"
    NO_REASON = "no reason phrase"
    LONG_HEAD = "a long head"
    FOLDED_FIELD = "a folded field"
    BARE_LF = "bare LF"
    BLANK_LINE_FIRST = "a blank line first"
    INTERIM = "an interim reply first"

    SPLIT = "sent in pieces"

    CLOSE_ANNOUNCED = "Connection: close"
    CLOSE_UNANNOUNCED = "then closed unannounced"
    CLOSE_AT_NEXT_REQUEST = "then closed as the next request arrives"


CHUNKED = (Trait.CHUNKED, Trait.CHUNKED_WITH_LENGTH)

_FRAMINGS = (
    Trait.LENGTH,
    Trait.LENGTH_TWICE,
    Trait.LENGTH_LISTED,
    Trait.UNTIL_CLOSE,
    Trait.HTTP_1_0,
    Trait.CHUNKED_WITH_LENGTH,
    *[Trait.CHUNKED] * 4,
)
_CHUNK_TRAITS = (
    Trait.TINY_CHUNKS,
    Trait.CHUNK_EXTENSIONS,
    Trait.CHUNK_ZEROS,
    Trait.CHUNK_PADDING,
    Trait.TRAILERS,
)
_CODINGS = (Trait.GZIP, Trait.GZIP_MEMBERS, Trait.DEFLATE, Trait.RAW_DEFLATE, Trait.IDENTITY)
_HEAD_TRAITS = (
    Trait.UPPER_CASE,
    Trait.PADDED_VALUES,
    Trait.NO_REASON,
    Trait.LONG_HEAD,
    Trait.FOLDED_FIELD,
    Trait.BARE_LF,
    Trait.BLANK_LINE_FIRST,
    Trait.INTERIM,
)
_CLOSES = (Trait.CLOSE_ANNOUNCED, Trait.CLOSE_UNANNOUNCED, Trait.CLOSE_AT_NEXT_REQUEST)


class Shape(NamedTuple):
    """A reply's traits. `seed` decides the rest, such as where chunks and pieces end."""

    traits: tuple[Trait, ...] = ()
    seed: int = 0

    def __str__(self) -> str:
        return ", ".join(self.traits) or "plain"

    def has(self, *traits: Trait) -> bool:
        return any(trait in self.traits for trait in traits)


PLAIN = Shape()


def choose_shape(seed: int, step: str, attempt: int, response: Response) -> Shape:
    """The shape of one reply. It follows from the arguments alone, so every route meets the same.

    The body takes part, or every scenario would meet one shape at its first step.
    """
    if _OWN_SHAPE & response.headers.keys():
        return PLAIN
    random = Random(f"{seed} {step} {attempt} {zlib.crc32(response.body)}")

    def one_of(traits: tuple[Trait, ...], chance: float) -> list[Trait]:
        return [random.choice(traits)] if random.random() < chance else []

    def some_of(traits: tuple[Trait, ...], chance: float) -> list[Trait]:
        return [trait for trait in traits if random.random() < chance]

    traits = one_of(_FRAMINGS, 0.8) if response.has_body else []
    if traits and traits[0] in CHUNKED:
        traits += some_of(_CHUNK_TRAITS, 0.25)
        if response.has_last_event:
            traits += some_of((Trait.NO_LAST_CHUNK,), 0.4)
    if response.has_body and len(response.body) <= _LARGEST_CODED_BODY:
        traits += one_of(_CODINGS, 0.4)
    traits += some_of(_HEAD_TRAITS, 0.1) + some_of((Trait.SPLIT,), 0.25) + one_of(_CLOSES, 0.3)
    return Shape(tuple(traits), random.getrandbits(32))
