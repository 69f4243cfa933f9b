"""The order of the stages."""

from __future__ import annotations

from typing import cast

from ..graph.interpreter import run_graph
from ..spec import Agent
from ..values.json import Json
from .act import act
from .decide import decide
from .disclose import disclose
from .endings import Ending, Stop
from .frame import Frame
from .input import accept_input
from .model import call_model
from .policy import check_policy
from .prompt import open_dialogue


async def run_workflow(frame: Frame, value: Json) -> Ending:
    accepted = accept_input(frame, value)
    if isinstance(accepted, Stop):
        return accepted
    if graph := frame.workflow["graph"]:
        return await run_graph(frame, graph, accepted.value)
    return await _run_agent(frame, cast("Agent", frame.workflow["agent"]), accepted.value)


async def _run_agent(frame: Frame, agent: Agent, value: Json) -> Ending:
    dialogue = open_dialogue(frame, agent, value)
    if isinstance(dialogue, Stop):
        return dialogue
    tools = disclose(frame)
    ending: Ending | None = None
    while ending is None:
        if stop := check_policy(frame):
            return stop
        reply = await call_model(frame, dialogue, tools)
        if isinstance(reply, Stop):
            return reply
        if reply["calls"]:
            ending = await act(frame, dialogue, reply["calls"])
        else:
            ending = await decide(frame, dialogue, reply["text"])
    return ending
