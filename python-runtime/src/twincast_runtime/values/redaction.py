"""Finding and replacing text anywhere in a JSON value: in strings, keys and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ..spec import Redactor
from .json import Json, canonical, sorted_keys
from .regex import replacing
from .work import Work, collecting

_CARD_DIGITS = range(13, 20)


def texts_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield key
            yield from texts_in(member)
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item)
    elif isinstance(value, str):
        yield value
    elif value is not None and not isinstance(value, bool):
        yield canonical(value)


class Redaction:
    """Applies redactors to one value. `has_changed` tells afterwards whether any had an effect."""

    def __init__(self, redactors: list[Redactor]) -> None:
        self.has_changed = False
        self._redactors = redactors
        # The rows of a table repeat their keys.
        self._keys: dict[str, str] = {}

    def redacting(self, value: Json) -> Work[Json]:
        """Copies the value with each match replaced. A number that holds a match becomes text."""
        if isinstance(value, dict):
            return (yield from self._redacting_members(value))
        if isinstance(value, list):
            return (yield from collecting(map(self.redacting, value)))
        if value is None or isinstance(value, bool):
            return value
        text = value if isinstance(value, str) else canonical(value)
        redacted = yield from self._redacting_text(text)
        return value if redacted == text else redacted

    def _redacting_members(self, members: dict[str, Json]) -> Work[Json]:
        """Keys that have become equal are numbered, so that no member is lost."""
        redacted: dict[str, Json] = {}
        counts: dict[str, int] = {}
        for key in sorted_keys(members):
            if key not in self._keys:
                self._keys[key] = yield from self._redacting_text(key)
            stem = name = self._keys[key]
            while name in redacted:
                counts[stem] = counts.get(stem, 1) + 1
                name = f"{stem} {counts[stem]}"
            redacted[name] = yield from self.redacting(members[key])
            yield
        return redacted

    def _redacting_text(self, original: str) -> Work[str]:
        text = original
        for redactor in self._redactors:
            substitute = partial(_replacement, redactor)
            text = yield from replacing(redactor["pattern"], redactor["flags"], text, substitute)
        self.has_changed |= text != original
        return text


def _replacement(redactor: Redactor, matched: str) -> str:
    if redactor["luhn"]:
        return _replace_cards(matched, redactor["replacement"])
    return redactor["replacement"] if matched else ""


def _replace_cards(run: str, replacement: str) -> str:
    """In a run of digit groups, replaces every stretch of whole groups that is a card number."""
    pieces = re.split("([ -])", run)
    kept = []
    covered = -1
    for start in range(0, len(pieces), 2):
        end = _card_end(pieces, start)
        if start > covered:
            kept += [pieces[start - 1] if start else "", pieces[start] if end < 0 else replacement]
        covered = max(covered, end)
    return "".join(kept)


def _card_end(pieces: list[str], start: int) -> int:
    """The last group of the longest card number that begins at `start`, or -1."""
    digits = ""
    found = -1
    for end in range(start, len(pieces), 2):
        digits += pieces[end]
        if len(digits) >= _CARD_DIGITS.stop:
            break
        if len(digits) >= _CARD_DIGITS.start and _passes_luhn(digits):
            found = end
    return found


def _passes_luhn(digits: str) -> bool:
    total = 0
    for place, digit in enumerate(reversed(digits)):
        weighted = int(digit) * (2 if place % 2 else 1)
        total += weighted - 9 if weighted > 9 else weighted
    return total % 10 == 0
