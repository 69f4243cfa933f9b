"""The answer while it is written. Nothing in a run depends on it."""

from __future__ import annotations

from .events import Listener


class Deltas:
    """Emits `text_delta` and `text_reset`, and knows what the listener has been shown.

    The events pass no frame, since a branch's own are held back until the branch has ended.
    """

    def __init__(self, emit: Listener) -> None:
        self._emit = emit
        self._shown: list[str] = []

    def add(self, text: str) -> None:
        if text:
            self._shown.append(text)
            self._emit({"type": "text_delta", "text": text})

    def reset(self) -> None:
        if self._shown:
            self._shown = []
            self._emit({"type": "text_reset"})

    def settle(self, text: str) -> None:
        """Makes the deltas since the last reset add up to `text`."""
        shown = "".join(self._shown)
        if not text.startswith(shown):
            self.reset()
            shown = ""
        self.add(text[len(shown) :])
