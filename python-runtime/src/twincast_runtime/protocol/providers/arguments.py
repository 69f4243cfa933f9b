"""The arguments of a tool call, which a stream brings in pieces."""

from __future__ import annotations

import re
from itertools import pairwise

from ...values.fields import json_in
from ...values.work import Work

_SPACE = re.compile(r"[ \t\r\n]+")
_STRUCTURE = re.compile(r'\\[\s\S]?|["{}]')


class Arguments:
    """The pieces so far. Their braces are counted as they come, so nothing is read twice."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._counted = 0
        self._depth = 0
        self._has_opened = False
        self._is_in_string = False
        self._is_escaped = False

    def is_closed(self) -> Work[bool]:
        """Whether the pieces have opened an object and closed it."""
        for piece in self.pieces[self._counted :]:
            start, self._is_escaped = int(self._is_escaped), False
            for token in _STRUCTURE.finditer(piece, start):
                yield
                self._count(token[0])
        self._counted = len(self.pieces)
        return self._has_opened and self._depth == 0

    def text(self) -> Work[str]:
        """The pieces joined. Only if that is no object are they read in the other ways."""
        pieces = self.pieces
        joined = yield from _unquoted("".join(pieces))
        if len(pieces) < 2 or (yield from holds_object(joined)):
            return joined
        earlier, last = "".join(pieces[:-1]), (yield from _unquoted(pieces[-1]))
        is_growing = all(after.startswith(before) for before, after in pairwise(pieces))
        readings = (
            "".join(pieces[1:]) if pieces[0] == "{}" else "",
            earlier if last == "{}" else "",
            last if is_growing or _squeezed(last).startswith(_squeezed(earlier)) else "",
        )
        for reading in readings:
            if (yield from holds_object(reading)):
                return reading
        return joined

    def _count(self, token: str) -> None:
        self._is_escaped = token == "\\"
        if token == '"':
            self._is_in_string = not self._is_in_string
        elif token in ("{", "}") and not self._is_in_string:
            self._depth += 1 if token == "{" else -1
            self._has_opened = True


def holds_object(text: str) -> Work[bool]:
    return isinstance((yield from json_in(text)), dict)


def _unquoted(text: str) -> Work[str]:
    """The arguments in a text that was written as JSON twice, or else the text."""
    inner = (yield from json_in(text)) if text.startswith('"') else None
    return inner if isinstance(inner, str) and (yield from holds_object(inner)) else text


def _squeezed(text: str) -> str:
    return _SPACE.sub("", text)
