"""The act stage: runs the calls of a reply and tells the model how each went."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Ending, Stop
from ...core.frame import Call, DialogueSoFar, Frame
from ...core.output import accept_value, screened_text
from ...core.tools.admission import Refusal
from ...core.tools.arguments import as_meant
from ...core.tools.batch import run_batch
from ...core.tools.outcome import Outcome
from ...protocol.effects import ToolCall
from ...protocol.files import files_in
from ...protocol.providers.messages import ToolMessage
from ...values.fields import json_in
from ...values.template import ABSENT, writing_text
from ...values.text import cut
from ...values.work import Work, collecting
from .dialogue import Dialogue
from .disclose import shown_tools
from .handoff import dialogue_so_far, is_handoff
from .model import NAME_CHARACTERS
from .prompt import attach


async def act(frame: Frame, dialogue: Dialogue, calls: list[ToolCall]) -> Ending | None:
    """Handoffs come last and one at a time: each passes on all results, and only one answers."""
    frame.enter("act")
    others = [call for call in calls if not is_handoff(frame, call)]
    if others and (ending := await _run_calls(frame, dialogue, others, DialogueSoFar())):
        return ending
    for call in calls:
        if is_handoff(frame, call):
            so_far = dialogue_so_far(frame, dialogue)
            if ending := await _run_calls(frame, dialogue, [call], so_far):
                return ending
    return None


async def _run_calls(
    frame: Frame, dialogue: Dialogue, calls: list[ToolCall], so_far: DialogueSoFar
) -> Ending | None:
    batch = await compute(frame, collecting(_read_call(frame, call, so_far) for call in calls))
    outcomes = batch if isinstance(batch, Stop) else await run_batch(frame, batch)
    if isinstance(outcomes, Stop):
        return outcomes
    return await compute(frame, _tell(frame, dialogue, calls, outcomes))


def _tell(
    frame: Frame, dialogue: Dialogue, calls: list[ToolCall], outcomes: list[Outcome]
) -> Work[Ending | None]:
    limit = frame.run.snapshot.spec["bounds"]["shown_result_characters"]
    for call, outcome in zip(calls, outcomes, strict=True):
        failed = outcome.status != "ok"
        if not failed and frame.tools[call["name"]]["ends_run"]:
            return (yield from accept_value(frame, outcome.value))
        shown = outcome.value if outcome.shown is None else outcome.shown
        whole = yield from writing_text(outcome.message if failed else shown)
        text = frame.wording.shortened(whole, limit)
        message: ToolMessage = {"role": "tool", "id": call["id"], "text": text, "failed": failed}
        if not failed and frame.tools[call["name"]].get("shows_files"):
            files = yield from files_in(outcome.value, frame.run.contents)
            message["attachments"] = attach(frame, files)
        dialogue.messages.append(message)
    return None


def _read_call(frame: Frame, call: ToolCall, so_far: DialogueSoFar) -> Work[Call | Refusal]:
    name = call["name"]
    if name not in frame.tools or not frame.tools[name]["declaration"]:
        names = ", ".join(tool["name"] for tool in shown_tools(frame))
        message = frame.wording.say("tool.unknown", name=name, names=names)
        return Refusal((yield from _reported_name(frame, name)), Outcome("invalid", None, message))
    arguments = yield from json_in(call["arguments"])
    if arguments is ABSENT:
        message = frame.wording.say("tool.arguments_not_json")
        return Refusal(name, Outcome("invalid", None, message))
    if frame.run.snapshot.revision >= 2:
        yield from as_meant(frame.tools[name], arguments)
    return Call(frame.tools[name], arguments, so_far=so_far, streams=frame.streams_from(name))


def _reported_name(frame: Frame, name: str) -> Work[str]:
    """Guards and cuts a made-up tool name, since it is model text that reaches the caller."""
    screened = yield from screened_text(frame, name)
    if screened is None:
        return frame.wording.say("guard.withheld_name")
    return cut(screened, NAME_CHARACTERS)
