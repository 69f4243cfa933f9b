"""The nodes of a graph or a block. A new kind is a function and a line in `NODE_KINDS`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, cast

from twincast_runtime.spec import Edge, Graph, Node

from ...source import graph as source
from ...source.document import KeyPath
from ...source.templates import NAME
from ..base.context import Context
from ..base.templates import TemplateSite, constant, freeze_json
from ..schema.lowering import lower_schema
from .calls import freeze_code_node, freeze_model_node, freeze_tool_node
from .loops import freeze_passes
from .order import in_execution_order
from .outline import GraphOutline, NodeKind
from .references import needed_names
from .state import freeze_set_node
from .values import freeze_first_node, freeze_route_node, freeze_value_node

MAX_BLOCK_DEPTH = 8
RESERVED_NAMES = ("input", "run", "item", "index", "last")


def freeze_nodes(context: Context, at: KeyPath, outer: GraphOutline) -> Graph:
    """The graph at `at`, with its nodes in execution order."""
    section = context.read(source.GraphSection, at)
    nodes_at = (*at, "nodes")
    names = context.keys(nodes_at)
    known = {
        name: _value_schema(context, (*nodes_at, name))
        for name in names
        if _check_name(context, (*nodes_at, name), outer)
    }
    hints = {**outer.scope.hints, **_hints_for_inner_nodes(context, nodes_at)}
    scope = replace(outer.scope.adding(**known), hints=hints)
    outline = replace(outer, scope=scope, names=[*outer.names, *known])
    frozen = (_freeze_node(context, (*nodes_at, name), outline) for name in known)
    nodes = in_execution_order(context, {node["name"]: node for node in frozen if node}, nodes_at)
    if section is None:
        return {"nodes": nodes, "output": constant(None)}
    output = freeze_json(context, section.output, TemplateSite((*at, "output"), outline.scope))
    graph: Graph = {"nodes": nodes, "output": output}
    if section.concurrency > 1:
        graph["schedule"] = {"concurrency": section.concurrency, "chains": []}
    return graph


def _check_name(context: Context, at: KeyPath, outer: GraphOutline) -> bool:
    """Whether the name is free for the node. One that no path can spell is reported, but free."""
    name = str(at[-1])
    if name in RESERVED_NAMES:
        cause = f"`{name}` is one of the reserved names: {', '.join(RESERVED_NAMES)}."
        context.report(at, "invalid-name", cause, "Rename the node.")
    elif name in outer.names:
        cause = f"A node outside this block is named `{name}` too, and the block sees both."
        context.report(at, "invalid-name", cause, "Rename one of the two.")
    elif name.startswith("_") or not re.fullmatch(NAME, name):
        fix = "Use letters, digits, `-` and `_`, and do not start with `_`."
        context.report(at, "invalid-name", f"No path can name a node `{name}`.", fix)
    return name not in RESERVED_NAMES and name not in outer.names


def _hints_for_inner_nodes(context: Context, at: KeyPath) -> dict[str, str]:
    return {
        inner: f"It is inside the block `{block}`, so put it in that block's `output`. "
        f"That is `{block}` for other nodes, and `last` in the block's own `until`."
        for block in context.keys(at)
        for inner in context.keys((*at, block, "graph", "nodes"))
    }


def _value_schema(context: Context, at: KeyPath) -> Any:
    """What is known of a node's value before it is frozen: only the form of a model's answer."""
    keys = set(context.keys(at))
    if "prompt" not in keys or keys & {"each", "repeat", "on_error"}:
        return {}
    written = context.document.node((*at, "output_schema"))
    if written is None or written.value is None:
        return {"type": "string"}
    lowered = lower_schema(written.to_json())
    return {} if lowered.problems else lowered.schema


def _freeze_node(context: Context, at: KeyPath, graph: GraphOutline) -> Node | None:
    key = context.kind_of(at, NODE_KINDS)
    entry = context.read(NODE_KINDS[key].entry, at) if key else None
    if key is None or entry is None:
        return None
    members = NODE_KINDS[key].freeze(context, entry, TemplateSite(at, graph.scope), graph)
    edges = _declared_edges(context, entry, (*at, "after"), graph)
    node = cast(Node, {"name": at[-1], **members, "edges": edges})
    sources = {edge["source"] for edge in edges}
    for name in needed_names(node):
        if name in graph.names and name not in sources:
            edges.append({"source": name, "port": None})
    return node


def _declared_edges(
    context: Context, entry: source.NodeEntry, at: KeyPath, graph: GraphOutline
) -> list[Edge]:
    edges: list[Edge] = []
    for target in [entry.after] if isinstance(entry.after, str) else entry.after:
        name, _, port = target.partition(".")
        if graph.has_node(context, name, at):
            edges.append({"source": name, "port": port or None})
    return edges


def _block(
    context: Context, entry: source.BlockNodeEntry, site: TemplateSite, outer: GraphOutline
) -> dict[str, Any]:
    loop, on_error, site = freeze_passes(context, entry, site)
    at = (*site.at, "graph")
    graph: Graph = {"nodes": [], "output": constant(None)}
    if outer.depth == MAX_BLOCK_DEPTH:
        cause = f"Blocks nest more than {MAX_BLOCK_DEPTH} deep."
        context.report(at, "too-deep", cause, "Move this one into a sub-workflow.")
    else:
        is_parallel = outer.is_parallel or entry.concurrency > 1
        inside = replace(outer, scope=site.scope, depth=outer.depth + 1, is_parallel=is_parallel)
        graph = freeze_nodes(context, at, inside)
    return {"kind": "block", "loop": loop, "graph": graph, "on_error": on_error}


# By the key that marks an entry as being of the kind.
NODE_KINDS: dict[str, NodeKind] = {
    "tool": NodeKind(source.ToolNodeEntry, freeze_tool_node),
    "prompt": NodeKind(source.ModelNodeEntry, freeze_model_node),
    "python": NodeKind(source.PythonNodeEntry, freeze_code_node),
    "javascript": NodeKind(source.JavaScriptNodeEntry, freeze_code_node),
    "graph": NodeKind(source.BlockNodeEntry, _block),
    "route": NodeKind(source.RouteNodeEntry, freeze_route_node),
    "value": NodeKind(source.ValueNodeEntry, freeze_value_node),
    "first": NodeKind(source.FirstNodeEntry, freeze_first_node),
    "set": NodeKind(source.SetNodeEntry, freeze_set_node),
}
