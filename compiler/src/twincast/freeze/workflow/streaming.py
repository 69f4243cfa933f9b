"""Decides whose text may be shown while it is written: that of the model which gives the answer.

Text that a guard has yet to read is never shown. So a guard on the output, or on the result that
becomes the output, leaves a workflow without deltas.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from twincast_runtime.spec import (
    Graph,
    Model,
    Node,
    Point,
    Template,
    Tool,
    Workflow,
    models_of,
    node_traits,
    tool_traits,
)

from ..base.templates import constant
from ..graph.references import named_nodes


def mark_streams(workflow: Workflow, workflows: Mapping[str, Workflow]) -> None:
    """Sets the workflow's `streams`. Its sub-workflows must have theirs."""
    if _is_guarded(workflow, "output", None):
        return
    tools = {
        tool["name"]: tool for tool in workflow["tools"] if _may_stream(tool, workflow, workflows)
    }
    if workflow["graph"]:
        names = _answering_nodes(workflow["graph"], tools)
    else:
        names = [name for name, tool in tools.items() if tool_traits(tool).handoff]
    if names or any(use.role == "model" and _is_streamed(use.model) for use in models_of(workflow)):
        workflow["streams"] = names


def _is_guarded(workflow: Workflow, point: Point, tool: str | None) -> bool:
    return any(
        (guard["kind"] == "deny" or guard["kind"] == "redact")
        and point in guard["check"]
        and guard["tool"] in (None, tool)
        for guard in workflow["guards"]
    )


def _is_streamed(model: Model) -> bool:
    body = model["request"]["body"]
    return (
        body is not None
        and body["kind"] == "object"
        and ("stream", constant(True)) in body["members"]
    )


def _may_stream(tool: Tool, workflow: Workflow, workflows: Mapping[str, Workflow]) -> bool:
    key = tool_traits(tool).workflow
    if key is None or "streams" not in workflows[key]:
        return False
    return not _is_guarded(workflow, "tool_result", tool["name"])


def _answering_nodes(graph: Graph, tools: Mapping[str, Tool]) -> list[str]:
    """The handoffs, and the nodes whose value becomes the output. At most one writes at a time."""
    nodes = dict(named_nodes(graph))

    @cache
    def writers(name: str) -> list[str]:
        node, block = nodes[name], name.rpartition("/")[0]
        traits = node_traits(node)
        if traits.loop:
            return []
        if traits.call:
            return [name] if traits.call["tool"] in tools else []
        if traits.block:
            return _writers_of(traits.block["graph"]["output"], name, nodes, writers)
        if traits.value:
            return _writers_of(traits.value, block, nodes, writers)
        choices = [found for each in traits.choices if (found := _find(each, block, nodes))]
        return [writer for choice in _sure_choices(choices, nodes) for writer in writers(choice)]

    calls = {name: call["tool"] for name, node in nodes.items() if (call := node_traits(node).call)}
    handoffs = [
        name for name, tool in calls.items() if tool in tools and tool_traits(tools[tool]).handoff
    ]
    return list(dict.fromkeys([*_writers_of(graph["output"], "", nodes, writers), *handoffs]))


def _writers_of(
    template: Template, block: str, nodes: Mapping[str, Node], writers: Callable[[str], list[str]]
) -> list[str]:
    """Of a text with several whole values, the last that a model writes is shown."""
    parts = template["parts"] if template["kind"] == "text" else [template]
    for part in reversed(parts):
        if isinstance(part, str) or part["kind"] != "path" or len(part["steps"]) > 1:
            continue
        is_whole = all(
            not isinstance(each, str) and each["kind"] == "default" for each in part["filters"]
        )
        name = _find(str(part["steps"][0]), block, nodes)
        if is_whole and name and (found := writers(name)):
            return list(dict.fromkeys(found))
    return []


def _find(name: str, block: str, nodes: Mapping[str, Node]) -> str | None:
    """The full name of the node that `name` means inside a block."""
    while block and f"{block}/{name}" not in nodes:
        block = block.rpartition("/")[0]
    full = f"{block}/{name}" if block else name
    return full if full in nodes else None


def _sure_choices(choices: list[str], nodes: Mapping[str, Node]) -> list[str]:
    """Those that are chosen whenever they run, because a route rules out each one before them."""
    ports = [_ports_needed(choice, nodes) for choice in choices]
    return [
        choice
        for index, choice in enumerate(choices)
        if all(
            any(earlier.get(route, port) != port for route, port in ports[index].items())
            for earlier in ports[:index]
        )
    ]


def _ports_needed(name: str, nodes: Mapping[str, Node]) -> dict[str, str]:
    """The port that each route must have taken for the node to run."""
    ports, names = {}, [name]
    for each in names:
        for edge in nodes[each]["edges"]:
            source = _find(edge["source"], each.rpartition("/")[0], nodes)
            if source and edge["port"]:
                ports[source] = edge["port"]
            if source and source not in names:
                names.append(source)
    return ports
