"""Decides what each request on the page opens to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..run.observation import Sides
from .excerpts import excerpts
from .folding import Piece, folded, whole
from .timeline import TimelineRow

_LONGEST_UNFOLDED = 4000


class Body(NamedTuple):
    """A request's text. `compared_with` names what its new and folded pieces refer to."""

    pieces: list[Piece]
    compared_with: str = ""
    note: str = ""


class _Shown(NamedTuple):
    place: str
    text: str


class Bodies:
    """Remembers the page's long requests, so that later ones show only what sets them apart."""

    def __init__(self) -> None:
        self._first_on_page: dict[str, _Shown] = {}

    def of(self, scenario: str, rows: Sequence[TimelineRow]) -> list[list[Body | None]]:
        """For each row, the wheel's request and the tarball's. Ask in the order of the page."""
        latest: dict[str, _Shown] = {}
        bodies = []
        for row in rows:
            texts = [sent.text for sent in row.sides if sent]
            # Steps that differ only in their numbers are turns or passes of one thing.
            kind = re.sub(r"\d+", "", row.step)
            if len(set(texts)) > 1:
                both = _against_each_other(Sides(*texts))
            else:
                earlier = [latest.get(kind), latest.get(""), self._first_on_page.get(kind)]
                both = [_against_earlier(texts[0], [each for each in earlier if each])] * 2
            bodies.append([sent and body for sent, body in zip(row.sides, both, strict=True)])
            if len(texts[0]) > _LONGEST_UNFOLDED:
                latest[kind] = latest[""] = _Shown(row.title, texts[0])
                self._first_on_page.setdefault(kind, _Shown(f"{row.title} of {scenario}", texts[0]))
        return bodies


def _against_each_other(sides: Sides) -> list[Body]:
    wheel, tarball = sides
    notes = [excerpt.note for excerpt in excerpts(sides)]
    return [
        Body(folded(wheel, tarball), "the tarball's request", notes[0]),
        Body(folded(tarball, wheel), "the wheel's request", notes[1]),
    ]


def _against_earlier(text: str, earlier: Sequence[_Shown]) -> Body:
    """Against the earlier request that leaves the least to read, if any has much in common."""
    if len(text) <= _LONGEST_UNFOLDED:
        return Body(whole(text))
    bodies = [Body(folded(text, each.text), each.place) for each in dict.fromkeys(earlier)]
    shorter = [body for body in bodies if _length(body, "folded")]
    return min(shorter, key=lambda body: _length(body, "new", "cut"), default=Body(whole(text)))


def _length(body: Body, *kinds: str) -> int:
    return sum(len(piece.text) for piece in body.pieces if piece.kind in kinds)
