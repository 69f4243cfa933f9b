"""Runs a graph: recalls its conversation, runs its nodes, and checks and stores its output."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Answer, Ending, Stop
from ...core.frame import DialogueSoFar, Frame
from ...core.output import accept_value
from ...protocol.files import File
from ...spec import Graph
from ...values.json import Json, JsonError
from ...values.template import ABSENT, Scope, as_text, evaluating
from ...values.work import Work
from ..history import recall, remember
from .nodes import run_nodes
from .progress import Progress
from .state import opening_state


async def run_graph(frame: Frame, graph: Graph, value: Json, files: list[File]) -> Ending:
    turns = await recall(frame)
    if isinstance(turns, Stop):
        return turns
    progress = Progress(
        {"input": value, "run": frame.run.facts}, DialogueSoFar(turns, as_text(value), files)
    )
    if "state" in graph:
        state = await compute(frame, opening_state(graph["state"], turns, frame.briefing.state))
        if isinstance(state, Stop):
            return state
        progress.change_state(state)
    ending = await run_nodes(frame, graph, progress)
    if isinstance(ending, Answer):
        ending = await compute(frame, accept_value(frame, ending.value))
    elif ending is None:
        ending = await compute(frame, _output(frame, graph, progress.scope))
    if isinstance(ending, Stop):
        return ending
    return await remember(frame, value, ending._replace(state=progress.state))


def _output(frame: Frame, graph: Graph, scope: Scope) -> Work[Ending]:
    try:
        value = yield from evaluating(graph["output"], scope)
    except JsonError:
        return frame.stop("invalid_output", "output_not_json")
    if value is ABSENT:
        return frame.stop("invalid_output", "no_output")
    return (yield from accept_value(frame, value))
