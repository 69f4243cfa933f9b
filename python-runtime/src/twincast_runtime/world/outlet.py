"""Takes a run's events to those who read them, however slowly they read.

A reply is never held up for a reader, or a slow one could bring about a timeout. Instead the run
waits between effects until the reader has caught up, so what waits is the events of one step.
"""

from __future__ import annotations

import asyncio
import copy
import inspect
import logging
from collections.abc import Awaitable

from ..protocol.events import Event, Listener

# For a reader that is this far behind, further deltas are joined into longer ones.
_MOST_EVENTS = 16_384
_JOINED_CHARACTERS = 4096
_SECONDS_AFTER_CANCEL = 1


class Backlog:
    """The events that wait for one asynchronous reader."""

    def __init__(self) -> None:
        self.caught_up = asyncio.Event()
        self._events: list[Event] = []
        self._arrived = asyncio.Event()
        self._is_open = True

    def put(self, event: Event) -> None:
        if not self._is_open:
            return
        last = self._events[-1] if len(self._events) >= _MOST_EVENTS else None
        if (
            last
            and last["type"] == "text_delta"
            and event["type"] == "text_delta"
            and len(last["text"]) < _JOINED_CHARACTERS
        ):
            last["text"] += event["text"]
        else:
            self._events.append(event)
        self.caught_up.clear()
        self._arrived.set()

    async def take(self) -> list[Event]:
        """Tells that all earlier events are read, and waits for more. There are none at the end."""
        if not self._events and self._is_open:
            self.caught_up.set()
            self._arrived.clear()
            await self._arrived.wait()
        events, self._events = self._events, []
        return events

    def end(self) -> None:
        self._is_open = False
        self._arrived.set()

    def abandon(self) -> None:
        """The reader has gone, and the run need not wait for it."""
        self.end()
        self._events = []
        self.caught_up.set()


class Outlet:
    """Gives each event to `on_event` and to a stream's backlog. Their failures change nothing.

    Once the listener has returned something to await, it is called for one event at a time.
    """

    def __init__(self, listener: Listener | None, stream: Backlog | None = None) -> None:
        self._listener = listener
        self._stream = stream
        self._late: Backlog | None = None
        self._calling: asyncio.Task[None] | None = None

    def emit(self, event: Event) -> None:
        if self._stream:
            self._stream.put(_copied(event))
        if self._late:
            self._late.put(_copied(event))
        elif self._listener and (pending := self._call(_copied(event))):
            self._late = Backlog()
            self._calling = asyncio.create_task(self._call_in_turn(self._late, pending))

    def is_behind(self) -> bool:
        return any(each and not each.caught_up.is_set() for each in (self._stream, self._late))

    async def catch_up(self) -> None:
        for backlog in filter(None, (self._stream, self._late)):
            await backlog.caught_up.wait()

    async def finish(self, cancel: asyncio.Event | None = None) -> None:
        """Waits until the listener has had every event, but only a moment past a cancel."""
        if not self._late or not self._calling:
            return
        self._late.end()
        cancelled = asyncio.create_task((cancel or asyncio.Event()).wait())
        try:
            await asyncio.wait([self._calling, cancelled], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([self._calling], timeout=_SECONDS_AFTER_CANCEL)
        finally:
            cancelled.cancel()

    def close(self) -> None:
        if self._calling:
            self._calling.cancel()

    def _call(self, event: Event) -> Awaitable[object] | None:
        try:
            returned = self._listener(event) if self._listener else None
        except Exception:
            logging.getLogger("twincast").exception("on_event failed")
            return None
        return returned if returned is not None and inspect.isawaitable(returned) else None

    async def _call_in_turn(self, backlog: Backlog, first: Awaitable[object]) -> None:
        try:
            await _settled(first)
            while events := await backlog.take():
                for event in events:
                    await _settled(self._call(event))
        finally:
            backlog.abandon()


def _copied(event: Event) -> Event:
    """Only a verdict shares a part with the run. A call's arguments are a copy already."""
    return copy.deepcopy(event) if event["type"] == "verdict" else event.copy()


async def _settled(pending: Awaitable[object] | None) -> None:
    try:
        if pending is not None:
            await pending
    except Exception:
        logging.getLogger("twincast").exception("on_event failed")
