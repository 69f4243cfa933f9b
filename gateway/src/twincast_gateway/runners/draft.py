"""The answer while it is written. It is kept apart from a run's events, as one text."""

from __future__ import annotations

from twincast_runtime.host import Event

_PIECE_CHARACTERS = 8192


class Draft:
    """The text since the last reset, in pieces that all followers share.

    `resets` tells one text from the next, so `(resets, length)` is a position in an attempt's text.
    """

    def __init__(self, resets: int = 0) -> None:
        self.resets = resets
        self.length = 0
        self._pieces: list[str] = []

    def add(self, text: str) -> None:
        self.length += len(text)
        if self._pieces and len(self._pieces[-1]) < _PIECE_CHARACTERS:
            text = self._pieces.pop() + text
        self._pieces += _pieces_of(text)

    def reset(self) -> None:
        self.resets += 1
        self.length = 0
        self._pieces = []

    def text(self) -> str:
        return "".join(self._pieces)

    def events(self) -> list[Event]:
        return [{"type": "text_delta", "text": piece} for piece in self._pieces]


def deltas_of(text: str) -> list[Event]:
    """The text as events, each short enough to be sent without holding anyone up."""
    return [{"type": "text_delta", "text": piece} for piece in _pieces_of(text)]


def _pieces_of(text: str) -> list[str]:
    starts = range(0, len(text), _PIECE_CHARACTERS)
    return [text[start : start + _PIECE_CHARACTERS] for start in starts]
