"""Runs an agent: the order of its stages."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Answer, Ending, Stop
from ...core.frame import Frame
from ...protocol.files import File
from ...spec import Agent
from ...values.json import Json
from ..history import recall, remember
from .act import act
from .context import fit_context
from .decide import decide
from .dialogue import Dialogue
from .disclose import declarations
from .model import call_model
from .policy import check_policy
from .prompt import open_dialogue
from .report.page import make_report
from .report.rewrite import rewrite_request


async def run_agent(frame: Frame, agent: Agent, value: Json, files: list[File]) -> Ending:
    earlier = await recall(frame)
    if isinstance(earlier, Stop):
        return earlier
    dialogue = await compute(frame, open_dialogue(frame, agent, earlier, value, files))
    if isinstance(dialogue, Stop):
        return dialogue
    request = dialogue.question
    flow = await rewrite_request(frame, dialogue)
    if isinstance(flow, Stop):
        return flow
    frame.enter("disclose")
    ending = await _converse(frame, dialogue)
    if flow and isinstance(ending, Answer):
        ending = await make_report(frame, flow, dialogue, request, ending)
    return await remember(frame, value, ending) if isinstance(ending, Answer) else ending


async def _converse(frame: Frame, dialogue: Dialogue) -> Ending:
    ending: Ending | None = None
    while ending is None:
        tools = declarations(frame)
        if stop := await check_policy(frame, dialogue) or await fit_context(frame, dialogue, tools):
            return stop
        reply = await call_model(frame, dialogue, tools)
        if isinstance(reply, Stop):
            return reply
        if reply["calls"]:
            ending = await act(frame, dialogue, reply["calls"])
        else:
            ending = await decide(frame, dialogue, reply["text"])
        if frame.deltas and not isinstance(ending, Answer):
            frame.deltas.reset()
    return ending
