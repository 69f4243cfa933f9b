"""Records each effect under its position in the run. The core sees exactly what is recorded.

A run is resumed or replayed by running it again from its start: an effect that the journal holds
already is answered from there.
"""

from __future__ import annotations

import asyncio
from typing import Protocol

from ..debug import log
from ..protocol.effects import (
    Deadline,
    Effect,
    Fault,
    HostEffect,
    HttpEffect,
    McpEffect,
    Reply,
    World,
    fault,
)
from ..protocol.steps import in_order
from ..values.fields import list_at, text_at, value_at
from ..values.json import canonical, digest
from ..values.work import Work, finish
from .recording import Closing, Entry, JournalRecord, Overrun, Recording, Unanswered, Unsent

# After these an effect has no result yet, and a later run may still perform it.
_RETRIED_ON_RESUME = ("cancelled", "history_corrupt", "history_unavailable", "code_unavailable")


class Sink(Protocol):
    """Where a journal's records are stored."""

    location: str
    """What a paused run reports as its journal."""

    async def append(self, record: JournalRecord, durable: bool) -> bool:
        """Stores a record, or gives false. A durable one must outlive a power cut."""


class Journal:
    """A World that passes effects on to `world` and records them. With no `world`, it replays."""

    def __init__(self, recording: Recording, world: World | None, sink: Sink) -> None:
        self.opening = recording.opening
        self.contents = recording.contents
        self._recording = recording
        self._world = world
        self._sink = sink
        self._used: set[str] = set()
        self._storing_files = asyncio.Lock()
        self._is_broken = False
        self._has_mismatch = False

    async def perform(self, effect: Effect) -> Reply:
        entry = self._recording.entries.get(effect.step)
        if entry is not None:
            return self._recorded(effect, entry)
        if effect.step in self._recording.intents:
            return fault("outcome_unknown", step=effect.step)
        if self._world is None:
            return self._unrecorded(effect)
        return await self._record(effect, self._world)

    async def compute(
        self, place: str, deadline: Deadline | None, work: Work[None]
    ) -> Fault | None:
        if place in self._recording.overruns:
            return self._recording.overruns[place]
        if self._world is None:
            return finish(work)
        while interruption := await self._world.compute(place, deadline, work):
            if interruption["fault"] != "deadline":
                return interruption
            if not self._is_catching_up():
                is_stored = await self._store(
                    Overrun(type="overrun", step=place, reply=interruption), False
                )
                return interruption if is_stored else self._unwritable()
        return None

    def elapsed(self) -> float:
        return self._world.elapsed() if self._world else 0

    async def answer(self, approved: bool) -> None:
        """Answers the approval that the paused run reported, and no other."""
        closing = self._recording.closing
        if closing is None or closing["stop_reason"] != "approval_required":
            return
        if question := self._recording.pending():
            step, kind, request = question["step"], question["kind"], question["request"]
            entry = Entry(
                type="effect", step=step, kind=kind, request=request, reply={"approved": approved}
            )
            await self._store(entry, True)

    def trace_digest(self) -> str:
        return digest([self._recording.entries[step] for step in in_order(list(self._used))])

    def audit(self) -> Fault | None:
        """Gives a fault if a run read from the journal alone ends with another digest."""
        closing = self._recording.closing
        if closing and not self._has_mismatch and closing["trace_digest"] != self.trace_digest():
            return fault("journal_altered")
        return None

    async def close(self, stop_reason: str, trace_digest: str) -> None:
        if self._recording.closing is None and not self._has_mismatch:
            closing = Closing(type="end", stop_reason=stop_reason, trace_digest=trace_digest)
            await self._store(closing, False)

    def _is_catching_up(self) -> bool:
        """Whether the record goes further, so that the work at hand once ended in time."""
        closing = self._recording.closing
        has_ended = closing is not None and closing["stop_reason"] != "cancelled"
        return has_ended or len(self._used) < len(self._recording.entries)

    def _recorded(self, effect: Effect, entry: Entry) -> Reply:
        if canonical([entry["kind"], entry["request"]]) != canonical([effect.kind, effect.request]):
            return self._mismatch(effect)
        log("answered from the journal")
        self._used.add(effect.step)
        return entry["reply"]

    def _unrecorded(self, effect: Effect) -> Fault:
        closing = self._recording.closing
        if effect.kind == "approval" and effect.step in self._recording.questions:
            return fault("approval_required", **effect.request, journal=self._sink.location)
        if closing is None or closing["stop_reason"] == "cancelled":
            return fault("journal_ends", step=effect.step)
        return self._mismatch(effect)

    def _mismatch(self, effect: Effect) -> Fault:
        self._has_mismatch = True
        return fault("journal_mismatch", step=effect.step)

    def _unwritable(self) -> Fault:
        return fault("journal_unwritable", journal=self._sink.location)

    async def _record(self, effect: Effect, world: World) -> Reply:
        step, kind, request = effect.step, effect.kind, effect.request
        writes = _writes(effect)
        if writes and not self._has_mismatch:
            await self._store(
                Unanswered(type="intent", step=step, kind=kind, request=request), True
            )
        if self._is_broken or self._has_mismatch:
            return self._unwritable() if self._is_broken else fault("cancelled")
        reply = await world.perform(effect)
        if reply.get("fault") in _RETRIED_ON_RESUME:
            if writes and not value_at(reply, "detail", "sent"):
                await self._store(Unsent(type="unsent", step=step), True)
            return reply
        if reply.get("fault") == "approval_required":
            question = Unanswered(type="question", step=step, kind=kind, request=request)
            is_stored = await self._store(question, True)
            return self._unrecorded(effect) if is_stored else self._unwritable()
        entry = Entry(type="effect", step=step, kind=kind, request=request, reply=reply)
        store = self._store_with_files if "files" in reply else self._store
        if not await store(entry, writes or kind == "approval"):
            return self._unwritable()
        self._used.add(step)
        return reply

    async def _store_with_files(self, entry: Entry, durable: bool) -> bool:
        """One at a time, so that of two replies with the same file only the first brings it."""
        async with self._storing_files:
            ids = [text_at(file, "id") for file in list_at(entry, "reply", "files")]
            if new := {id: self.contents[id] for id in ids if id not in self._recording.stored}:
                entry["contents"] = new
            return await self._store(entry, durable)

    async def _store(self, record: JournalRecord, durable: bool) -> bool:
        """After one failure nothing is added, so only the last line can be torn."""
        if self._is_broken or not await self._sink.append(record, durable):
            self._is_broken = True
            return False
        self._recording.add(record)
        return True


def _writes(effect: Effect) -> bool:
    return isinstance(effect, HttpEffect | McpEffect | HostEffect) and effect.writes
