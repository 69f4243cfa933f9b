"""Finds the place at which two texts differ, and cuts out what a reader needs of each."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from typing import NamedTuple

from ..run.expect import forms_of
from ..run.observation import PhraseSides, Sides
from .lookalikes import code_points, joins_the_last, look_alike

# How much is shown before and after the first differing character.
_CONTEXT = 240

# A shorter piece of a phrase is in most bodies by chance.
_SHORTEST_TRACE = 4


class Excerpt(NamedTuple):
    """One side's text around a difference. Where both look alike, `note` has the code points."""

    before: str
    differing: str
    after: str
    note: str = ""


def excerpts(sides: Sides) -> list[Excerpt]:
    """Both texts around their first difference, or a phrase and the place where a body has it."""
    if isinstance(sides, PhraseSides):
        return _around_phrase(*sides)
    return _around_difference(*sides)


def shortened(text: str, length: int = 2 * _CONTEXT) -> str:
    """Long texts often start alike, so the end is kept too."""
    return text if len(text) <= length else f"{text[: length // 2]} ... {text[-(length // 2) :]}"


def shared_length(left: str, right: str) -> int:
    """The length of the start that both have. Halving leaves the long comparisons to C."""
    lengths = range(1, min(len(left), len(right)) + 1)
    return bisect_left(lengths, True, key=lambda length: left[:length] != right[:length])


def _around_difference(left: str, right: str, lead: str = "", trail: str = "") -> list[Excerpt]:
    """`lead` and `trail` stand around `right`, and are not compared."""
    start = shared_length(left, right)
    is_subtle = left != right and look_alike(left[start:], right[start:])
    # A mark that began or ended inside a character would change how that is drawn.
    while start and any(joins_the_last(side[start : start + 1]) for side in (left, right)):
        start -= 1
    shared_end = shared_length(left[start:][::-1], right[start:][::-1])
    while shared_end and joins_the_last(left[-shared_end]):
        shared_end -= 1
    found = []
    for before, side, after in (("", left, ""), (lead, right, trail)):
        end = len(side) - shared_end
        note = f"Code points of the difference: {code_points(side[start:end])}" if is_subtle else ""
        found.append(_cut(before + side[:start], side[start:end], side[end:] + after, note))
    return found


def _around_phrase(phrase: str, body: str) -> list[Excerpt]:
    for form in forms_of(phrase):
        if form and form in body:
            return [_cut("", phrase, ""), _cut(*body.partition(form))]
    form = max(forms_of(phrase), key=lambda each: _longest_start_in(body, each))
    place = _nearest_place(form, body)
    if place is None:
        return [Excerpt(shortened(text), "", "") for text in (phrase, body)]
    return _around_difference(form, body[place], body[: place.start], body[place.stop :])


def _nearest_place(phrase: str, body: str) -> slice | None:
    """Where the body has the phrase in another normal form, or else most of its start or end."""
    for name in ("NFC", "NFD", "NFKC"):
        form = unicodedata.normalize(name, phrase)
        if (start := body.find(form)) >= 0:
            return slice(start, start + len(form))
    head, tail = _longest_start_in(body, phrase), _longest_start_in(body[::-1], phrase[::-1])
    if max(head, tail) < _SHORTEST_TRACE:
        return None
    start = body.find(phrase[:head])
    if tail > head:
        start = max(0, body.find(phrase[-tail:]) + tail - len(phrase))
    return slice(start, start + len(phrase))


def _longest_start_in(body: str, phrase: str) -> int:
    lengths = range(1, len(phrase) + 1)
    return bisect_left(lengths, True, key=lambda length: phrase[:length] not in body)


def _cut(before: str, differing: str, after: str, note: str = "") -> Excerpt:
    room = max(0, _CONTEXT - len(differing))
    is_cut = len(differing) + len(after) > _CONTEXT
    return Excerpt(
        f"... {before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        differing[:_CONTEXT],
        after[:room] + (" ..." if is_cut else ""),
        note,
    )
