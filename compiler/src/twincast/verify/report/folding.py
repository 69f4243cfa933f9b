"""Shortens a long request to what sets it apart from another, whose text it mostly repeats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from .excerpts import shared_length

# Two texts are matched by blocks of this many characters.
_BLOCK = 32

# How much of a repeated stretch is kept at each end, and the least that is worth folding.
_CONTEXT = 100
_SHORTEST_FOLD = 200

# What a request may add to the page. A file in it can be of any size.
_MOST_SHOWN = 40_000


class Piece(NamedTuple):
    """A stretch of a request. Of those that are `folded` or `cut`, only the length is shown."""

    kind: Literal["plain", "new", "folded", "cut"]
    text: str

    @property
    def shown_length(self) -> int:
        return len(self.text) if self.kind in ("plain", "new") else 0


def whole(text: str) -> list[Piece]:
    return _within_bounds([Piece("plain", text)])


def folded(text: str, known: str) -> list[Piece]:
    """The text, with what `known` lacks marked as new and the long stretches that it has folded."""
    pieces, done = [], 0
    for start, end in _repeated_stretches(text, known):
        pieces += [Piece("new", text[done:start]), *_fold(text[start:end])]
        done = end
    pieces.append(Piece("new", text[done:]))
    return _within_bounds([piece for piece in pieces if piece.text])


def _repeated_stretches(text: str, known: str) -> Iterator[tuple[int, int]]:
    """Finds a block of `known` in the text, as rsync does, and widens the match both ways."""
    blocks = {known[at : at + _BLOCK]: at for at in reversed(range(0, len(known), _BLOCK))}
    done = position = resumed = _matching(text, 0, known, 0)
    yield 0, done
    while position < len(text):
        block = text[position : position + _BLOCK]
        if block not in blocks:
            position += 1
            continue
        # A prompt may repeat itself, and then the place after the last match is the right one.
        nearby = known.find(block, resumed, resumed + _MOST_SHOWN)
        at = blocks[block] if nearby < 0 else nearby
        gap = text[done:position]
        start = position - shared_length(gap[::-1], known[max(0, at - len(gap)) : at][::-1])
        length = _matching(text, position, known, at)
        done = position = position + length
        resumed = at + length
        yield start, done
    ending = shared_length(text[done:][::-1], known[resumed:][::-1])
    yield len(text) - ending, len(text)


def _matching(text: str, position: int, known: str, at: int) -> int:
    """How far both agree from these places. Neither is copied much further than that."""
    reach = _BLOCK
    while True:
        length = shared_length(text[position : position + reach], known[at : at + reach])
        if length < reach:
            return length
        reach *= 8


def _fold(stretch: str) -> list[Piece]:
    middle = stretch[_CONTEXT:-_CONTEXT]
    if len(middle) < _SHORTEST_FOLD:
        return [Piece("plain", stretch)]
    ends = Piece("plain", stretch[:_CONTEXT]), Piece("plain", stretch[-_CONTEXT:])
    return [ends[0], Piece("folded", middle), ends[1]]


def _within_bounds(pieces: list[Piece]) -> list[Piece]:
    """Keeps the start and the end of what is too long even when it is folded."""
    if sum(piece.shown_length for piece in pieces) <= _MOST_SHOWN:
        return pieces
    head = list(_first_half(pieces))
    tail = _mirrored(_first_half(_mirrored(pieces)))
    start, end = (sum(len(piece.text) for piece in half) for half in (head, tail))
    return [*head, Piece("cut", "".join(piece.text for piece in pieces)[start:-end]), *tail]


def _first_half(pieces: Iterable[Piece]) -> Iterator[Piece]:
    room = _MOST_SHOWN // 2
    for piece in pieces:
        if piece.shown_length >= room:
            yield piece._replace(text=piece.text[:room])
            return
        room -= piece.shown_length
        yield piece


def _mirrored(pieces: Iterable[Piece]) -> list[Piece]:
    return [piece._replace(text=piece.text[::-1]) for piece in pieces][::-1]
