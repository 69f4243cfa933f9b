"""Decides whose text may be shown while it is written: that of the model which gives the answer.

Text that a guard has yet to read is never shown. So a guard on the output, or on the result that
becomes the output, leaves a workflow without deltas.
"""

from __future__ import annotations

from collections.abc import Mapping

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
        names = _answering_nodes(workflow["graph"], tools) if tools else []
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
    """The nodes whose value becomes the output, and the handoffs. At most one writes at a time."""
    nodes = dict(named_nodes(graph))
    calls = {name: call["tool"] for name, node in nodes.items() if (call := node_traits(node).call)}
    streaming = {name: tools[tool] for name, tool in calls.items() if tool in tools}
    writers = {name: [name] for name in streaming if not node_traits(nodes[name]).loop}
    handoffs = [name for name, tool in streaming.items() if tool_traits(tool).handoff]
    return list(dict.fromkeys([*_follow_values(graph, "", nodes, writers), *handoffs]))


def _follow_values(
    graph: Graph, block: str, nodes: Mapping[str, Node], writers: dict[str, list[str]]
) -> list[str]:
    """Notes in `writers` which calls write each node's value, and gives those of the output."""
    for node in graph["nodes"]:
        name, traits = f"{block}/{node['name']}" if block else node["name"], node_traits(node)
        if traits.block and not traits.loop:
            writers[name] = _follow_values(traits.block["graph"], name, nodes, writers)
        elif traits.value:
            writers[name] = _writers_of(traits.value, block, nodes, writers)
        elif traits.choices:
            choices = [found for each in traits.choices if (found := _find(each, block, nodes))]
            chosen = (writers.get(choice, []) for choice in _sure_choices(choices, nodes))
            writers[name] = list(dict.fromkeys(writer for each in chosen for writer in each))
    return _writers_of(graph["output"], block, nodes, writers)


def _writers_of(
    template: Template, block: str, nodes: Mapping[str, Node], writers: Mapping[str, list[str]]
) -> list[str]:
    """Of a text with several whole values, the last that a model writes is shown."""
    parts = template["parts"] if template["kind"] == "text" else [template]
    for part in reversed(parts):
        if isinstance(part, str) or part["kind"] != "path" or len(part["steps"]) > 1:
            continue
        changes = any(
            isinstance(each, str) or each["kind"] != "default" for each in part["filters"]
        )
        name = _find(str(part["steps"][0]), block, nodes)
        if name and writers.get(name) and not changes:
            return writers[name]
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
