"""Reads the deltas in an MCP server's progress notifications.

The client calls its handlers in tasks of their own. Only on the transport is it certain in which
order the notifications came, and that they came before the result.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Self

from twincast_runtime.host import Event

_EVENT_KEY = "twincast/event"


@asynccontextmanager
async def watched(transport: Any, note: Callable[[Event], object]) -> AsyncIterator[Any]:
    """The transport, which gives `note` each event that passes."""
    async with transport as (incoming, outgoing):
        yield _Watched(incoming, note), outgoing


async def ask_for_progress(progress: float, total: float | None, message: str | None) -> None:
    """Only a call that has a callback is sent notifications."""


class _Watched:
    def __init__(self, stream: Any, note: Callable[[Event], object]) -> None:
        self._stream = stream
        self._note = note
        self.aclose = stream.aclose

    async def receive(self) -> Any:
        return self._seen(await self._stream.receive())

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        return self._seen(await anext(self._stream))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _seen(self, item: Any) -> Any:
        message = getattr(item, "message", None)
        if getattr(message, "method", None) == "notifications/progress":
            params = getattr(message, "params", None) or {}
            if event := (params.get("_meta") or {}).get(_EVENT_KEY):
                self._note(event)
                # A client may read either, so a message that differs counts as one more delta.
                if event["type"] == "text_delta" and params.get("message") != event.get("text"):
                    self._note({"type": "text_delta", "text": str(params.get("message"))})
        return item
