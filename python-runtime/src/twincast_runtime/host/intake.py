"""For a host that wants to know what a run would make of a text, without starting one."""

from __future__ import annotations

from typing import cast

from ..core.endings import Stop
from ..core.frame import Briefing, Frame, Run
from ..core.guards import denying_guard, redacted
from ..core.messages import Message, screened_message
from ..flows.input import accept_input
from ..flows.workflow import run_workflow
from ..intake import open_run
from ..journal.recording import Opening
from ..options import RunOptions
from ..protocol.effects import World
from ..protocol.files import Contents, File
from ..protocol.wording import Wording
from ..snapshot import Snapshot
from ..spec import tool_traits
from ..values.json import Json
from ..values.work import finish
from ..world.secrets import Secrets

__all__ = ["Stop", "Wording", "refusal", "screened_failure", "screened_input"]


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


def screened_input(snapshot: Snapshot, opening: Opening) -> Json:
    """`[input, files]` after the workflow's `input` guards, or None if one denies them."""
    files = opening.get("files", [])
    frame = _frame(snapshot, files, {**opening.get("contents", {})})
    given: Json = [opening["input"], list(files)]
    if finish(denying_guard(frame, "input", given)):
        return None
    return finish(redacted(frame, "input", given))


def screened_failure(snapshot: Snapshot, tool: str, text: str, uncut: str | None) -> str | None:
    """A failed call's message after the `output` guards of its workflow and of each one above.

    `tool` is as a result names it. None if a guard denies the message.
    """
    frame = _frame(snapshot, [], {})
    for name in tool.split("/"):
        key = tool_traits(frame.tools[name]).workflow if name in frame.tools else None
        if key is None:
            break
        frame = frame.sub_workflow(name, key, Briefing())
    message: Message | None = Message(text, uncut)
    for holder in frame.lineage:
        message = message and finish(screened_message(holder, "output", message))
    return message.text if message else None


def _frame(snapshot: Snapshot, files: list[File], contents: Contents) -> Frame:
    world = cast("World", _OnlyTime())
    run = Run(snapshot, world, Wording(snapshot.spec), {}, False, contents, run_workflow)
    return Frame.top(run, lambda event: None, Briefing(files=files))
