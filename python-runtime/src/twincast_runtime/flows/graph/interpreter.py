"""Runs a graph's nodes in their frozen order, skipping any with an edge that was not taken."""

from __future__ import annotations

from typing import NamedTuple

from ...core.compute import compute
from ...core.endings import Ending, Stop
from ...core.frame import Frame
from ...core.output import accept_value
from ...spec import Edge, Graph, Node, RouteNode, node_traits
from ...values.condition import holds
from ...values.json import Json, JsonError
from ...values.template import ABSENT, Absent, Scope, evaluating
from ...values.work import Work
from .calls import call_each, call_once, call_repeatedly


class _NodeResult(NamedTuple):
    """A node's value, and the port that it left by if it is a route."""

    value: Json | Absent | Stop
    port: str | None = None


async def run_graph(frame: Frame, graph: Graph, value: Json) -> Ending:
    scope: dict[str, Json] = {"input": value, "run": frame.run.facts}
    ports: dict[str, str | None] = {}
    for node in graph["nodes"]:
        if not all(_is_taken(edge, ports) for edge in node["edges"]):
            continue
        choices = node_traits(node).choices
        if choices and not any(name in ports for name in choices):
            continue
        done = await _run_node(frame, node, scope, ports)
        if isinstance(done.value, Stop):
            return done.value
        ports[node["name"]] = done.port
        if done.value is not ABSENT:
            scope[node["name"]] = done.value
    return await compute(frame, _output(frame, graph, scope))


def _is_taken(edge: Edge, ports: dict[str, str | None]) -> bool:
    return edge["source"] in ports and edge["port"] in (None, ports[edge["source"]])


async def _run_node(
    frame: Frame, node: Node, scope: Scope, ports: dict[str, str | None]
) -> _NodeResult:
    frame.emit({"type": "node", "workflow": frame.path, "node": node["name"]})
    frame.ledger.by_items = None
    try:
        match node["kind"]:
            case "tool":
                return _NodeResult(await call_once(frame, node, scope))
            case "each":
                return _NodeResult(await call_each(frame, node, scope))
            case "repeat":
                return _NodeResult(await call_repeatedly(frame, node, scope))
            case "route":
                port = await compute(frame, _route(frame, node, scope))
                return _NodeResult(port, port if isinstance(port, str) else None)
            case "value":
                return _NodeResult(await compute(frame, evaluating(node["value"], scope)))
            case "first":
                chosen = next(name for name in node["choices"] if name in ports)
                return _NodeResult(scope.get(chosen, ABSENT))
    except JsonError:
        return _NodeResult(frame.stop("tool_error", "node_not_json", node=node["name"]))


def _route(frame: Frame, node: RouteNode, scope: Scope) -> Work[str]:
    # The last port's condition always holds.
    port = ""
    for name, condition in node["ports"]:
        port = name
        if (yield from holds(condition, scope)):
            break
    frame.emit({"type": "route", "workflow": frame.path, "node": node["name"], "port": port})
    return port


def _output(frame: Frame, graph: Graph, scope: Scope) -> Work[Ending]:
    try:
        value = yield from evaluating(graph["output"], scope)
    except JsonError:
        return frame.stop("invalid_output", "output_not_json")
    if value is ABSENT:
        return frame.stop("invalid_output", "no_output")
    return (yield from accept_value(frame, value))
