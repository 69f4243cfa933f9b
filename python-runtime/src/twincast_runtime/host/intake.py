"""For a host that wants to know, before it starts a run, whether the run would take its input."""

from __future__ import annotations

from typing import cast

from ..core.endings import Stop
from ..core.frame import Briefing, Frame, Run
from ..flows.input import accept_input
from ..flows.workflow import run_workflow
from ..intake import open_run
from ..options import RunOptions
from ..protocol.effects import World
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..values.work import finish
from ..world.secrets import Secrets

__all__ = ["Stop", "Wording", "refusal"]


class _OnlyTime:
    """All that a frame asks of its World before the first effect. The input stage has none."""

    def elapsed(self) -> float:
        return 0


def refusal(snapshot: Snapshot, input: object, options: RunOptions) -> Stop | None:
    """How the input stage would stop the run. Raises what `Pipeline.begin` would."""
    opening = open_run(snapshot, input, options, Secrets([]))
    world, contents = cast("World", _OnlyTime()), opening.get("contents", {})
    run = Run(snapshot, world, Wording(snapshot.spec), {}, False, contents, run_workflow)
    frame = Frame.top(run, lambda event: None, Briefing(files=opening.get("files", [])))
    ending = finish(accept_input(frame, opening["input"]))
    return ending if isinstance(ending, Stop) else None
