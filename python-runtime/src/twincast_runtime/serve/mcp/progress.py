"""A run's events as the progress notifications of an MCP call."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeAlias

from ...protocol.events import Event
from ...world.outlet import Backlog
from ..base.narration import describe

SendProgress: TypeAlias = Callable[[dict[str, Any]], Awaitable[None]]
"""Sends a notification, given its parameters but for the token."""

EVENT_KEY = "twincast/event"
"""Under this key of `_meta`, a notification has the `text_delta` or `text_reset` that it tells."""

# Half of the ten seconds promised, so that a busy process still keeps the promise.
_HEARTBEAT_SECONDS = 5


class Progress:
    """Reports each event in order, and repeats the last status while nothing happens."""

    def __init__(self, report: SendProgress) -> None:
        self._report = report
        self._backlog = Backlog()
        self._count = 0
        self._status = "running"
        self._sending = asyncio.create_task(self._send())

    def note(self, event: Event) -> None:
        if event["type"] == "text_delta" or describe(event):
            self._backlog.put(event)

    async def finish(self) -> None:
        """A client that has gone cannot be told, and the run is no worse for it."""
        self._backlog.end()
        await asyncio.gather(self._sending, return_exceptions=True)

    async def _send(self) -> None:
        try:
            while (events := await self._next_events()) != []:
                if events is None:
                    await self._report(self._notification(None))
                for event in events or []:
                    await self._report(self._notification(event))
        finally:
            self._backlog.abandon()

    async def _next_events(self) -> list[Event] | None:
        """None when it is time for a heartbeat."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_HEARTBEAT_SECONDS):
                return await self._backlog.take()
        return None

    def _notification(self, event: Event | None) -> dict[str, Any]:
        self._count += 1
        if event and event["type"] == "text_delta":
            return {"progress": self._count, "message": event["text"], "_meta": {EVENT_KEY: event}}
        self._status = (event and describe(event)) or self._status
        told: dict[str, Any] = {"progress": self._count, "message": self._status}
        return (
            told | {"_meta": {EVENT_KEY: event}}
            if event and event["type"] == "text_reset"
            else told
        )
