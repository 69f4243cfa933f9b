"""For a host that needs more of a recorded run than its result says."""

from __future__ import annotations

from typing import NamedTuple

from ..core.endings import Ending
from ..core.frame import Evidence, Frame
from ..flows.start import run_to_result
from ..flows.workflow import run_workflow
from ..journal.journal import Journal
from ..journal.portable import PortableJournal
from ..journal.recording import Recording
from ..protocol.events import Event
from ..protocol.result import ToolUse
from ..snapshot import Snapshot
from ..values.json import Json


class Review(NamedTuple):
    """`evidence` has the successful calls at every depth, each named as in `tools_used`."""

    tools_used: list[ToolUse]
    events: list[Event]
    evidence: list[Evidence]
    cost: float


async def review(snapshot: Snapshot, recording: Recording) -> Review:
    """Runs again from the record alone."""
    events: list[Event] = []
    frames: list[Frame] = []

    async def run_noted(frame: Frame, input: Json) -> Ending:
        frames.append(frame)
        return await run_workflow(frame, input)

    journal = Journal(recording, None, PortableJournal())
    result = await run_to_result(snapshot, journal, events.append, run_noted)
    evidence = [
        each._replace(tool=frame.qualified(each.tool))
        for frame in frames
        for each in frame.evidence
    ]
    return Review(result.tools_used, events, evidence, frames[0].ledger.cost if frames else 0)
