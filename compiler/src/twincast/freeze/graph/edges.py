"""Checks that each edge names a real port, and that a node's edges can all be taken."""

from __future__ import annotations

from collections.abc import Mapping

from twincast_runtime.spec import Graph, Node, node_traits

from ...diagnostics import suggest
from ...source.document import KeyPath
from ..base.context import Context


def check_edges(context: Context, graph: Graph, at: KeyPath, outer: Mapping[str, Node]) -> None:
    nodes = {**outer, **{node["name"]: node for node in graph["nodes"]}}
    for node in graph["nodes"]:
        node_at = (*at, "nodes", node["name"])
        _check_ports(context, node, (*node_at, "after"), nodes)
        if block := node_traits(node).block:
            check_edges(context, block["graph"], (*node_at, "graph"), nodes)


def _check_ports(context: Context, node: Node, at: KeyPath, nodes: Mapping[str, Node]) -> None:
    name = node["name"]
    taken: dict[str, str] = {}
    for edge in node["edges"]:
        source, port = nodes.get(edge["source"]), edge["port"]
        if source is None or port is None:
            continue
        ports = node_traits(source).ports
        if port not in ports:
            cause = f"The node `{source['name']}` has no port `{port}`."
            fix = suggest(port, ports, otherwise="Only a route has ports. Name the node alone.")
            context.report(at, "unknown-port", cause, fix)
        elif taken.setdefault(source["name"], port) != port:
            cause = f"`{name}` waits for two ports of `{source['name']}`, which takes only one."
            fix = "Give each port a node, and join those with `first`."
            context.report(at, "unreachable-node", cause, fix)
