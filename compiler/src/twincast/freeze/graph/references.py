"""What the nodes of a frozen graph hold and refer to, those inside blocks included."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from twincast_runtime.spec import Graph, Node, node_traits

from ...source.templates import Segment
from ..base.templates import needed_paths_in, paths_in


def named_nodes(graph: Graph | None, block: str = "") -> Iterator[tuple[str, Node]]:
    """Every node, with its name as events give it. A block comes before the nodes inside it."""
    for node in graph["nodes"] if graph else []:
        name = f"{block}/{node['name']}" if block else node["name"]
        yield name, node
        if inner := node_traits(node).block:
            yield from named_nodes(inner["graph"], name)


def graphs_in(graph: Graph | None) -> list[Graph]:
    """The graph, and that of each of its blocks."""
    blocks = (node_traits(node).block for _, node in named_nodes(graph))
    return [graph, *(block["graph"] for block in blocks if block)] if graph else []


def with_inner_nodes(node: Node) -> list[Node]:
    block = node_traits(node).block
    return [node, *(inner for _, inner in named_nodes(block["graph"] if block else None))]


def paths_of(node: Node) -> Iterator[list[Segment]]:
    for each in with_inner_nodes(node):
        block = node_traits(each).block
        yield from paths_in([templates_of(each), block["graph"]["output"] if block else None])


def needed_names(node: Node) -> list[str]:
    """The names without whose values the node is skipped. Some may be no node's."""
    paths = needed_paths_in(list(map(templates_of, with_inner_nodes(node))))
    return list(dict.fromkeys(str(segments[0]) for segments in paths))


def awaited_names(node: Node) -> list[str]:
    """The names that must have run or been skipped before the node. Some may be no node's."""
    names = [str(segments[0]) for segments in paths_of(node)]
    for each in with_inner_nodes(node):
        names += [*(edge["source"] for edge in each["edges"]), *node_traits(each).choices]
    return list(dict.fromkeys(names))


def templates_of(node: Node) -> list[Any]:
    """The node's own templates and conditions, without those inside its block."""
    match node["kind"]:
        case "tool":
            return [node["arguments"], node["on_error"]]
        case "each":
            return [node["over"], node["arguments"], node["on_error"]]
        case "repeat":
            return [node["until"], node["arguments"], node["on_error"]]
        case "block":
            return [node["loop"], node["on_error"]]
        case "route":
            return [node["ports"]]
        case "value":
            return [node["value"]]
        case "first":
            return []
        case "set":
            return [assignment["value"] for assignment in node["assignments"]]
