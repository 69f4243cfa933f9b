"""Records each effect under its position in the run. The core sees exactly what is recorded."""

from __future__ import annotations

from typing import Literal, Protocol, TypeAlias, TypedDict

from ..values.json import Json, digest
from .effects import Effect, HttpEffect, McpEffect, Reply, World, fault

FORMAT = 1


class Opening(TypedDict):
    type: Literal["run"]
    format: int
    spec_digest: str
    run_id: str
    input: Json
    session: str | None
    caller: str | None


class Intent(TypedDict):
    """Stands before a write is sent, so that a crash cannot hide that it may have happened."""

    type: Literal["intent"]
    step: str
    kind: str
    request: Json


class Entry(TypedDict):
    type: Literal["effect"]
    step: str
    kind: str
    request: Json
    reply: Reply


class Closing(TypedDict):
    type: Literal["end"]
    stop_reason: str
    trace_digest: str


JournalRecord: TypeAlias = Opening | Intent | Entry | Closing


class Sink(Protocol):
    async def append(self, record: JournalRecord, durable: bool) -> bool:
        """False when the record could not be stored. A durable one must outlive a power cut."""


class Journal:
    """A World that passes effects on to another, and keeps them."""

    def __init__(self, opening: Opening, world: World, sink: Sink | None) -> None:
        self.opening = opening
        self._world = world
        self._sink = sink
        self._entries: dict[str, Entry] = {}
        self._broken = False

    async def perform(self, effect: Effect) -> Reply:
        step, kind, request = effect.step, effect.kind, effect.request
        writes = _writes(effect)
        if writes:
            await self._store(
                {"type": "intent", "step": step, "kind": kind, "request": request}, True
            )
        if self._broken:
            return fault("journal_unwritable")
        reply = await self._world.perform(effect)
        # A cancelled effect has no result: a later run may still perform it.
        if reply.get("fault") == "cancelled":
            return reply
        entry: Entry = {
            "type": "effect",
            "step": step,
            "kind": kind,
            "request": request,
            "reply": reply,
        }
        if not await self._store(entry, writes):
            return fault("journal_unwritable")
        self._entries[step] = entry
        return reply

    def elapsed(self) -> float:
        return self._world.elapsed()

    def trace_digest(self) -> str:
        return digest([self._entries[step] for step in sorted(self._entries, key=position)])

    async def close(self, stop_reason: str, trace_digest: str) -> None:
        closing: Closing = {"type": "end", "stop_reason": stop_reason, "trace_digest": trace_digest}
        await self._store(closing, False)

    async def _store(self, record: JournalRecord, durable: bool) -> bool:
        """After one failure nothing is added, so only the last line can be torn."""
        if self._sink and not self._broken and not await self._sink.append(record, durable):
            self._broken = True
        return not self._broken


def position(step: str) -> list[int]:
    return [int(segment.partition(".")[0]) for segment in step.split("/")]


def _writes(effect: Effect) -> bool:
    return isinstance(effect, HttpEffect | McpEffect) and effect.writes
