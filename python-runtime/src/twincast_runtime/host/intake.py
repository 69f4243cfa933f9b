"""For a host that wants to know what a run would make of a text, without starting one."""

from __future__ import annotations

from typing import cast

from ..core.endings import Stop
from ..core.frame import Briefing, Frame, Run
from ..core.guards import denying_guard, redacted
from ..flows.input import accept_input
from ..flows.workflow import run_workflow
from ..intake import open_run
from ..options import RunOptions
from ..protocol.effects import World
from ..protocol.files import Contents, File
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..spec import Point
from ..values.json import Json
from ..values.work import finish
from ..world.secrets import Secrets

__all__ = ["Stop", "Wording", "refusal", "screened"]


class _OnlyTime:
    """All that a frame asks of its World before the first effect. The input stage has none."""

    def elapsed(self) -> float:
        return 0


def refusal(snapshot: Snapshot, input: object, options: RunOptions) -> Stop | None:
    """How the input stage would stop the run. Raises what `Pipeline.begin` would."""
    opening = open_run(snapshot, input, options, Secrets([]))
    frame = _frame(snapshot, opening.get("files", []), opening.get("contents", {}))
    ending = finish(accept_input(frame, opening["input"]))
    return ending if isinstance(ending, Stop) else None


def screened(snapshot: Snapshot, point: Point, value: Json) -> Json:
    """The value after the workflow's guards at `input` or `output`. None if one denies it."""
    frame = _frame(snapshot, [], {})
    if finish(denying_guard(frame, point, value)):
        return None
    return finish(redacted(frame, point, value))


def _frame(snapshot: Snapshot, files: list[File], contents: Contents) -> Frame:
    world = cast("World", _OnlyTime())
    run = Run(snapshot, world, Wording(snapshot.spec), {}, False, contents, run_workflow)
    return Frame.top(run, lambda event: None, Briefing(files=files))
