"""A whole run, from its input to its result, in whichever World it is given."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any, cast

from ..core.compute import compute
from ..core.endings import Answer, Ending, Stop, halt
from ..core.frame import Briefing, Frame, Run
from ..core.ledger import Ledger
from ..debug import is_debugging, log
from ..journal.journal import Journal
from ..journal.recording import Opening
from ..protocol.deltas import Deltas
from ..protocol.effects import ClockEffect, ClockReply, Fault
from ..protocol.events import Listener
from ..protocol.result import Result
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..values.json import Json, digest
from .finalize import finalize, hand_over, write_result
from .logged import LoggedWorld
from .workflow import run_workflow


async def run_to_result(
    snapshot: Snapshot,
    journal: Journal,
    emit: Listener,
    run_workflow: Callable[[Frame, Json], Awaitable[Ending]] = run_workflow,
    explains: bool = False,
) -> Result[Any]:
    wording = Wording(snapshot.spec)
    facts: dict[str, Json] = {"caller": journal.opening["caller"] or wording.say("anonymous")}
    has_session = journal.opening["session"] is not None and "history" not in journal.opening
    world = LoggedWorld(journal) if is_debugging() else journal
    run = Run(
        snapshot, world, wording, facts, has_session, journal.contents, run_workflow, explains
    )
    frame = Frame.top(run, emit, _briefing(journal.opening, emit))
    ending = await _read_clock(frame) or await run_workflow(frame, journal.opening["input"])
    if isinstance(ending, Answer):
        ending = await compute(frame, hand_over(frame, ending))
    if audit_fault := journal.audit():
        ending = halt(audit_fault, wording) or ending
    log("completed" if isinstance(ending, Answer) else f"{ending.reason}: {ending.message}")
    return finalize(frame, ending, journal.trace_digest())


def refuse_input(snapshot: Snapshot, code: str) -> Result[Any]:
    """The result for an input so broken that no run begins."""
    limit = snapshot.spec["bounds"]["input_bytes"]
    stop = Stop("invalid_input", code, Wording(snapshot.spec).say(f"stop.{code}", bytes=limit), 0)
    return write_result(stop, Ledger(), snapshot.digest, digest([]))


def _briefing(opening: Opening, emit: Listener) -> Briefing:
    turns, files = opening.get("history", []), opening.get("files", [])
    return Briefing(turns, files=files, state=opening.get("state"), deltas=Deltas(emit))


async def _read_clock(frame: Frame) -> Stop | None:
    if not frame.run.snapshot.spec["reads_clock"]:
        return None
    effect = ClockEffect(frame.next_step("clock"), frame.deadline)
    reply = cast("ClockReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return halt(reply, frame.wording)
    frame.run.facts["now"] = reply["now"]
    return None
