"""Collects an attempt's events in its runner, up to a bound, and passes them on in batches."""

from __future__ import annotations

import asyncio
import json

from twincast_runtime.host import Event

from ..outcome import RunEvent
from .program import Job

_MOST_EVENTS = 2000
_MOST_ARGUMENT_BYTES = 256 * 1024


class EventLog:
    """The events that followers get. A loop can emit millions, and the gateway holds them all."""

    def __init__(self, job: Job, attempt: int) -> None:
        self.kept: list[RunEvent] = [{"type": "attempt", "attempt": attempt}]
        self._job = job
        self._sent = len(self.kept)
        self._argument_bytes = 0

    def note(self, event: Event) -> None:
        # The result follows at once, and holds the same text.
        if event["type"] == "text" or len(self.kept) > _MOST_EVENTS:
            return
        if len(self.kept) == self._sent:
            asyncio.get_running_loop().call_soon(self.flush)
        is_last = len(self.kept) == _MOST_EVENTS
        self.kept.append({"type": "omitted"} if is_last else self._bounded(event))

    def flush(self) -> None:
        if self._sent < len(self.kept):
            self._job.tell("note", self.kept[self._sent :])
            self._sent = len(self.kept)

    def _bounded(self, event: Event) -> Event:
        if event["type"] != "tool_call":
            return event
        size = len(json.dumps(event["args"]))
        if self._argument_bytes + size > _MOST_ARGUMENT_BYTES:
            return {**event, "args": None}
        self._argument_bytes += size
        return event
