"""The history stage: the turns before a workflow's input, and the storing of an accepted one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from ..core.compute import compute
from ..core.endings import Answer, Ending, Stop, halt
from ..core.frame import Frame
from ..core.guards import denying_guard, redacted
from ..protocol.effects import Fault, HistoryReply, RecallEffect, RememberEffect, Turn
from ..spec import history_turns
from ..values.fields import list_at
from ..values.json import Json
from ..values.template import as_text
from ..values.work import Work


async def recall(frame: Frame) -> list[Turn] | Stop:
    """The turns that the workflow's caller gave it, or else those of the session."""
    if frame.briefing.turns:
        return await compute(frame, _screened(frame, frame.briefing.turns))
    count = history_turns(frame.workflow)
    if count is None or not frame.run.has_session:
        return []
    frame.enter("history")
    effect = RecallEffect(frame.next_step("recall"), {"turns": count})
    reply = cast("HistoryReply | Fault", await frame.run.world.perform(effect))
    return cast("Stop", halt(reply, frame.wording)) if "fault" in reply else reply["turns"]


async def remember(frame: Frame, question: Json, answer: Answer) -> Ending:
    """Stores the turn. If that fails, the run stops with the answer as its draft."""
    if history_turns(frame.workflow) is None or not frame.run.has_session:
        return answer
    turn: Turn = {"input": as_text(question), "output": as_text(answer.value)}
    if answer.state is not None:
        turn["state"] = answer.state
    effect = RememberEffect(frame.next_step("remember"), turn)
    reply = cast("HistoryReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return cast("Stop", halt(reply, frame.wording))._replace(extras={"draft": answer.value})
    return answer


def _screened(frame: Frame, turns: Sequence[Turn]) -> Work[list[Turn]]:
    """A caller's turns are input too. One that a guard denies is left out, and ends nothing."""
    screened: list[Turn] = []
    for turn in turns:
        texts: Json = [turn["input"], turn["output"]]
        if not (yield from denying_guard(frame, "input", texts)):
            said, answered = map(as_text, list_at((yield from redacted(frame, "input", texts))))
            screened.append({"input": said, "output": answered})
    return screened
