"""Removing secrets from what comes back, in each spelling that a service may echo them in.

A text is searched as it is, and again with each family of escapes decoded. Every search is for
plain text, so the time is linear in the text's length whatever it holds.
"""

from __future__ import annotations

import re
from binascii import b2a_base64
from collections.abc import Iterable
from functools import lru_cache

from ..protocol.effects import Fault
from ..values.json import Json, canonical
from ..values.text import lower
from ..values.work import Work, collecting, finish
from .credentials import SHORTEST, credentials_in, host_in
from .escapes import BACKSLASH, HTML, PERCENT, Encoding, Span, decode, spans_before_decoding

_REPLACEMENT = "[secret]"
# One encoding may lie inside another, as a URL does in JSON.
_MOST_LAYERS = 2
# Each part costs a search, and a caller may choose the value.
_MOST_PARTS = 64
# Two layers of escapes of twelve characters, such as `&#x0000002F;`.
_LONGEST_SPELLING = 12**_MOST_LAYERS
_CHARACTERS_A_TURN = 65536
_SHORTEST_IN_LOG = 4
_SEPARATORS = re.compile(r"[ ,/:;=?@&]")
_PRINTABLE_ASCII = re.compile(r"[ -~]*")
_MARKERS = r"[\\%&]"
# No escape holds one of these, so no spelling of a secret has more of them than the secret.
_GAP = re.compile(r"[^!-~]")
_NUMBER = re.compile(r"[-0-9.]+")


class Secrets:
    """The secret values of a run. `scrub` ignores any that is shorter than eight characters."""

    def __init__(self, values: list[str]) -> None:
        self._values: set[str] = set()
        self._needles: set[str] = set()
        self._outline: tuple[re.Pattern[str], int] | None = None
        self._is_ascii = True
        self._has_number = False
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        if value in self._values:
            return
        self._values.add(value)
        needles = _needles(value)
        self._needles.update(needles)
        self._outline = None
        self._is_ascii &= all(map(_PRINTABLE_ASCII.fullmatch, needles))
        self._has_number |= any(map(_NUMBER.fullmatch, needles))

    def scrub(self, text: str) -> str:
        if len(text) < SHORTEST or not self._needles:
            return text
        return _replaced(text, self._find(text, self._needles, _MOST_LAYERS))

    def scrubbing(self, text: str) -> Work[str]:
        yield
        if len(text) <= _CHARACTERS_A_TURN or not self._needles:
            return self.scrub(text)
        # A secret that begins in one turn is found whole in it, however it is spelled.
        overlap = (max(map(len, self._needles)) + 2) * _LONGEST_SPELLING
        size = max(_CHARACTERS_A_TURN, 2 * overlap)
        spans: list[Span] = []
        for offset in range(0, len(text), size):
            found = self._find(text[offset : offset + size + overlap], self._needles, _MOST_LAYERS)
            spans += [(offset + start, offset + end) for start, end in found]
            yield
        return _replaced(text, _merged(spans))

    def holds_plainly(self, text: str) -> bool:
        """Whether a secret stands in the text without escapes."""
        return any(needle in text for needle in self._needles)

    def settled_length(self, text: str) -> int:
        """How much of a text that may go on can be scrubbed by itself.

        Only the first two characters of a secret decide what is held back. If more did, a reader
        of the pieces could have a model write guesses, and learn the secret from the pauses.
        """
        if not self._needles:
            return len(text)
        opening, most_gaps = self._outline = self._outline or _outline(frozenset(self._needles))
        if not opening.search(text):
            return len(text)
        gaps = [gap.end() for gap in _GAP.finditer(text)]
        found = opening.search(text, gaps[-most_gaps - 1] if len(gaps) > most_gaps else 0)
        end = found.start() if found else len(text)
        spans = self._find(text, self._needles, _MOST_LAYERS) if most_gaps else []
        return next((start for start, stop in spans if start < end < stop), end)

    def scrub_strictly(self, text: str) -> str:
        """Scrubs for a log, where more may go: short secrets too, and the host of a secret URL."""
        given = list(self._values)
        for value in self._values:
            host = host_in(value)
            given += [
                part for part in [host, *credentials_in(value)] if len(part) >= _SHORTEST_IN_LOG
            ]
            if not host:
                given += [piece for piece in _SEPARATORS.split(value) if len(piece) >= SHORTEST]
        # Hosts and header values are logged in lower case.
        values = sorted(filter(None, {*given, *map(lower, given)}))
        text = Secrets(values).scrub(text)
        for value in values:
            if len(value) < SHORTEST:
                text = text.replace(value, _REPLACEMENT)
        return text

    def scrub_json(self, value: Json) -> Json:
        return finish(self.scrubbing_json(value))

    def scrubbing_json(self, value: Json) -> Work[Json]:
        """One search of all its texts shows that most values hold no secret."""
        if not self._needles:
            return value
        texts = "\n".join((yield from _texts_in(value)))
        is_clean = not self._has_number and (yield from self.scrubbing(texts)) == texts
        return value if is_clean else (yield from self._scrubbing_members(value))

    def scrubbing_fault(self, cause: Fault) -> Work[Fault]:
        facts = yield from collecting(map(self.scrubbing_json, cause["detail"].values()))
        return {"fault": cause["fault"], "detail": dict(zip(cause["detail"], facts, strict=True))}

    def _scrubbing_members(self, value: Json) -> Work[Json]:
        if isinstance(value, str):
            return (yield from self.scrubbing(value))
        if isinstance(value, list):
            return (yield from collecting(map(self._scrubbing_members, value)))
        if isinstance(value, dict):
            keys = yield from collecting(map(self.scrubbing, value))
            items = yield from collecting(map(self._scrubbing_members, value.values()))
            return dict(zip(keys, items, strict=True))
        return _REPLACEMENT if self._has_number and canonical(value) in self._needles else value

    def _find(self, text: str, needles: Iterable[str], layers: int) -> list[Span]:
        spans: list[Span] = []
        for needle in needles:
            if needle in text:
                spans += _occurrences(needle, text)
        for encoding in (BACKSLASH, PERCENT, HTML):
            if layers > 0 and encoding.marker in text:
                spans += self._find_escaped(text, encoding, layers)
        return _merged(spans) if spans else spans

    def _find_escaped(self, text: str, encoding: Encoding, layers: int) -> list[Span]:
        decoded, characters = decode(text, encoding, self._is_ascii)
        if not characters:
            return []
        # A needle with none of these characters would have been found before decoding.
        needles = [needle for needle in self._needles if not characters.isdisjoint(needle)]
        found = self._find(decoded, needles, layers - 1)
        return spans_before_decoding(found, text, encoding, self._is_ascii) if found else []


@lru_cache(maxsize=256)
def _needles(value: str) -> tuple[str, ...]:
    """All that is searched for on account of one value."""
    parts = [part for part in dict.fromkeys(credentials_in(value)) if len(part) >= SHORTEST]
    longest = sorted(parts, key=len, reverse=True)[:_MOST_PARTS]
    secrets = dict.fromkeys([value, *longest]) if len(value) >= SHORTEST else []
    return tuple(form for secret in secrets for form in _forms(secret))


def _forms(secret: str) -> list[str]:
    """The spellings that no decoding of escapes undoes."""
    data = secret.encode(errors="replace")
    # A form has `+` for a space, and many servers read a header's bytes as Latin-1.
    forms = [secret, secret.replace(" ", "+"), secret.replace("+", " "), data.decode("latin-1")]
    for offset in range(3):
        # Only the characters that do not depend on the bytes before and after the secret.
        shifted = bytes(offset) + data
        encoded = b2a_base64(shifted).decode()[(offset * 8 + 5) // 6 : len(shifted) * 8 // 6]
        forms += [encoded, encoded.replace("+", "-").replace("/", "_")]
    return forms


@lru_cache(maxsize=256)
def _outline(needles: frozenset[str]) -> tuple[re.Pattern[str], int]:
    """What any spelling of a secret may begin with, and the most gaps that one has inside."""
    starts = {
        rf"{re.escape(needle[0])}(?:{re.escape(needle[1])}|{_MARKERS}|\Z)" for needle in needles
    }
    most_gaps = max(len(_GAP.findall(needle)) for needle in needles)
    return re.compile("|".join([_MARKERS, *starts])), most_gaps


def _occurrences(needle: str, text: str) -> list[Span]:
    spans: list[Span] = []
    start = text.find(needle)
    while start >= 0:
        spans.append((start, start + len(needle)))
        start = text.find(needle, start + len(needle))
    return spans


def _merged(spans: list[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    merged: list[Span] = []
    for span in sorted(spans):
        if not merged or span[0] >= merged[-1][1]:
            merged.append(span)
        elif span[1] > merged[-1][1]:
            merged[-1] = (merged[-1][0], span[1])
    return merged


def _replaced(text: str, spans: list[Span]) -> str:
    """All are found before any is replaced, or one secret could hide a part of another."""
    kept: list[str] = []
    position = 0
    for start, end in spans:
        kept += [text[position:start], _REPLACEMENT]
        position = end
    return "".join(kept) + text[position:]


def _texts_in(value: Json) -> Work[list[str]]:
    texts: list[str] = []
    waiting = [value]
    while waiting:
        yield
        item = waiting.pop()
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            texts += item
            waiting += item.values()
    return texts
