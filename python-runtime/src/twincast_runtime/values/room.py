"""A bound on the text that one value may be made into.

A template that puts a long text into each item of a long list could fill any memory.
"""

from __future__ import annotations

from .text import length
from .work import TooCostly

_MOST_CHARACTERS = 128 * 1024 * 1024


class Room:
    def __init__(self) -> None:
        self._left = _MOST_CHARACTERS

    def take(self, text: str) -> str:
        """Counts the text, and gives it back."""
        self._left -= length(text)
        if self._left < 0:
            raise TooCostly(
                "value_too_large",
                f"A value has more than {_MOST_CHARACTERS} characters. Select less of a reply, or "
                "do not repeat a long text for each item.",
            )
        return text
