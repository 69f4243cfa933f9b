"""Runs the nodes of a graph or a block, skipping any with an edge that was not taken."""

from __future__ import annotations

from functools import partial

from ...core.compute import compute
from ...core.endings import Answer, Ending, Stop
from ...core.frame import Frame
from ...spec import BlockNode, Graph, Node, RouteNode, node_traits, tool_traits
from ...values.condition import holds
from ...values.json import JsonError
from ...values.template import ABSENT, Scope, evaluating
from ...values.work import Work
from .branches import in_branches, source_of
from .calls import run_calls
from .loops import Body, PassResult, run_loop
from .progress import Progress
from .schedule import run_schedule
from .state import run_set


async def run_nodes(frame: Frame, graph: Graph, progress: Progress) -> Ending | None:
    """Gives a stop, the answer of a handoff, or None when the graph's output is to be used."""
    run = partial(_run_in_order, graph, progress)
    if "schedule" not in graph:
        return await run(frame, graph["nodes"])
    return await run_schedule(frame, graph["nodes"], graph["schedule"], progress, run)


async def _run_in_order(
    graph: Graph, progress: Progress, frame: Frame, nodes: list[Node]
) -> Ending | None:
    for node in nodes:
        if not progress.reaches(node):
            continue
        call = node_traits(node).call
        run = _run_apart if call and "schedule" in graph else _run_node
        value = await run(progress, frame, node)
        if isinstance(value, Stop):
            return value
        if call and tool_traits(frame.tools[call["tool"]]).handoff and value is not ABSENT:
            return Answer(value)
        progress.record(node, value)
    return None


async def _run_apart(progress: Progress, frame: Frame, node: Node) -> PassResult:
    """Gives a node steps of its own, so that a scenario can tell its calls from those beside it."""
    results = await in_branches(frame, source_of(node), [node], partial(_run_node, progress))
    return results if isinstance(results, Stop) else results[0]


async def _run_node(progress: Progress, frame: Frame, node: Node) -> PassResult:
    name, scope = progress.name_of(node), progress.scope
    frame.emit({"type": "node", "workflow": frame.path, "node": name})
    try:
        match node["kind"]:
            case "tool" | "each" | "repeat":
                body = Body(name, node["on_error"], partial(run_calls, frame, node, progress))
                return await run_loop(frame, node_traits(node).loop, body, scope)
            case "block":
                body = Body(name, node["on_error"], partial(_run_passes, frame, node, progress))
                return await run_loop(frame, node["loop"], body, scope)
            case "route":
                return await compute(frame, _route(frame, node, progress))
            case "value":
                return await compute(frame, evaluating(node["value"], scope))
            case "first":
                chosen = next(each for each in node["choices"] if each in progress.ports)
                return scope.get(chosen, ABSENT)
            case "set":
                return await run_set(frame, node, progress)
    except JsonError:
        return frame.stop("tool_error", "node_not_json", node=name)


async def _run_passes(
    frame: Frame, block: BlockNode, progress: Progress, scopes: list[Scope]
) -> list[PassResult] | Stop:
    return await in_branches(frame, source_of(block), scopes, partial(_run_pass, block, progress))


async def _run_pass(block: BlockNode, outer: Progress, frame: Frame, scope: Scope) -> PassResult:
    progress = outer.inside(block, scope)
    ending = await run_nodes(frame, block["graph"], progress)
    if isinstance(ending, Stop):
        return ending
    try:
        return await compute(frame, evaluating(block["graph"]["output"], progress.scope))
    except JsonError:
        return frame.stop("tool_error", "node_not_json", node=outer.name_of(block))


def _route(frame: Frame, node: RouteNode, progress: Progress) -> Work[str]:
    # The last port's condition always holds.
    port = ""
    for name, condition in node["ports"]:
        port = name
        if (yield from holds(condition, progress.scope)):
            break
    route = progress.name_of(node)
    frame.emit({"type": "route", "workflow": frame.path, "node": route, "port": port})
    return port
