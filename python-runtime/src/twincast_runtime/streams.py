"""A run whose events are read one after another, and that ends when its reader leaves."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeAlias

from .protocol.events import Event, ResultEvent
from .protocol.result import Output, Result
from .world.outlet import Backlog

StreamEvent: TypeAlias = Event | ResultEvent[Output]
"""What `stream` yields: each `Event`, and last `{type: "result", result}`."""


class RunStream(Generic[Output]):
    """`start` begins the run with a backlog for its events and with its own `cancel`."""

    def __init__(
        self,
        start: Callable[[Backlog, asyncio.Event], Coroutine[Any, Any, Result[Output]]],
        cancel: asyncio.Event | None,
    ) -> None:
        self._start = start
        self._given_cancel = cancel
        self._cancel = asyncio.Event()
        self._backlog = Backlog()
        self._run: asyncio.Task[Result[Output]] | None = None
        self._has_ended = False

    async def take(self) -> list[StreamEvent[Output]]:
        """The next events. There are none after the result."""
        self._run = self._run or asyncio.create_task(self._carry_out())
        if events := await self._backlog.take():
            return [*events]
        if self._has_ended:
            return []
        self._has_ended = True
        return [{"type": "result", "result": await asyncio.shield(self._run)}]

    async def close(self) -> None:
        """Cancels the run if it has not ended, and waits until it has."""
        self._cancel.set()
        self._backlog.abandon()
        if self._run is not None:
            await asyncio.gather(asyncio.shield(self._run), return_exceptions=True)

    async def _carry_out(self) -> Result[Output]:
        relay = asyncio.create_task(self._relay_cancel())
        try:
            # A `cancel` that is set already must be seen before the first effect.
            await asyncio.sleep(0)
            return await self._start(self._backlog, self._cancel)
        finally:
            relay.cancel()
            self._backlog.end()

    async def _relay_cancel(self) -> None:
        if self._given_cancel is not None:
            await self._given_cancel.wait()
            self._cancel.set()
