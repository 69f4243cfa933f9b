"""A whole run, from its input to its result, in whichever World it is given."""

from __future__ import annotations

from typing import Any, cast

from ..events import Listener
from ..result import Result
from ..snapshot import Snapshot
from ..values.json import Json, digest
from ..world.effects import ClockEffect, ClockReply, Fault
from ..world.journal import Journal
from .endings import Stop, halt
from .finalize import finalize, write_result
from .frame import Frame, Run
from .ledger import Ledger
from .loop import run_workflow
from .wording import Wording


async def run_to_result(snapshot: Snapshot, journal: Journal, emit: Listener) -> Result[Any]:
    wording = Wording(snapshot.spec)
    facts: dict[str, Json] = {"caller": journal.opening["caller"] or wording.say("anonymous")}
    run = Run(snapshot, journal, wording, facts, journal.opening["session"] is not None)
    frame = Frame(run, snapshot.spec, emit)
    ending = await _read_clock(frame) or await run_workflow(frame, journal.opening["input"])
    if objection := journal.audit():
        ending = halt(objection, wording) or ending
    return finalize(frame, ending, journal.trace_digest())


def refuse_input(snapshot: Snapshot, code: str) -> Result[Any]:
    """The result for an input so broken that no run begins."""
    limit = snapshot.spec["bounds"]["input_bytes"]
    stop = Stop("invalid_input", code, Wording(snapshot.spec).say(f"stop.{code}", bytes=limit), 0)
    return write_result(stop, Ledger(), snapshot.digest, digest([]))


async def _read_clock(frame: Frame) -> Stop | None:
    if not frame.run.snapshot.spec["reads_clock"]:
        return None
    effect = ClockEffect(frame.next_step("clock"), frame.deadline)
    reply = cast("ClockReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return halt(reply, frame.wording)
    frame.run.facts["now"] = reply["now"]
    return None
