"""Runs one workflow: checks its input, and hands it to the agent or the graph."""

from __future__ import annotations

from typing import cast

from ..core.compute import compute
from ..core.endings import Ending, Stop
from ..core.frame import Frame
from ..core.output import screened_stop
from ..spec import Agent
from ..values.json import Json
from .agent.loop import run_agent
from .graph.run import run_graph
from .input import accept_input


async def run_workflow(frame: Frame, value: Json) -> Ending:
    ending = await _run(frame, value)
    return await screened_stop(frame, ending) if isinstance(ending, Stop) else ending


async def _run(frame: Frame, value: Json) -> Ending:
    accepted = await compute(frame, accept_input(frame, value))
    if isinstance(accepted, Stop):
        return accepted
    if graph := frame.workflow["graph"]:
        return await run_graph(frame, graph, *accepted)
    return await run_agent(frame, cast("Agent", frame.workflow["agent"]), *accepted)
