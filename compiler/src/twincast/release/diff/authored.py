"""Puts the graphs of a snapshot back into the form in which an author knows them.

A model node or a code node takes in the tool and the sub-workflow that the compiler made of it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from twincast_runtime.spec import (
    Graph,
    Node,
    Spec,
    Tool,
    Workflow,
    host_functions,
    node_traits,
    tool_traits,
)

from ...freeze.graph.references import graphs_in, named_nodes, needed_names
from .inclusion import assertions
from .walk import without


def as_authored(spec: Spec) -> dict[str, Any]:
    workflows = spec["workflows"]
    authored = {key: _workflow(workflow, workflows) for key, workflow in workflows.items()}
    lent = {name: assertions(tool["input_schema"]) for name, tool in host_functions(spec).items()}
    return _workflow(spec, workflows) | {"workflows": authored, "functions": lent}


def _workflow(workflow: Workflow, workflows: Mapping[str, Workflow]) -> dict[str, Any]:
    """What the compiler derives stays under `lowered`, so that no change goes unreported."""
    graph, agent = workflow["graph"], workflow["agent"]
    if graph is None:
        turns = agent and agent["history_turns"]
        return {**workflow, "agent": agent and without(agent, "history_turns"), "history": turns}
    tools = {tool["name"]: tool for tool in workflow["tools"]}
    own = {
        name: tools[call["tool"]]
        for name, node in named_nodes(graph)
        if (call := node_traits(node).call) and _is_made_of(node, tools.get(call["tool"]))
    }
    made = {tool["name"] for tool in own.values()}
    nodes = [_node(name, node, own.get(name), workflows) for name, node in named_nodes(graph)]
    return {
        **workflow,
        "tools": [tool for tool in workflow["tools"] if tool["name"] not in made],
        "graph": {**_graph(graph), "nodes": nodes},
        "state": graph.get("state"),
        "history": _history(graph, workflow["tools"]),
        "lowered": [_derived(graph), list(own.values())],
    }


def _derived(graph: Graph) -> list[Any]:
    nodes = [node for _, node in named_nodes(graph)]
    assignments = [each for node in nodes for each in node_traits(node).assignments]
    return [
        [node["edges"] for node in nodes],
        [each.get("schedule") for each in graphs_in(graph)],
        [assertions(each["schema"]) for each in assignments],
        graph.get("history_turns"),
    ]


def _is_made_of(node: Node, tool: Tool | None) -> bool:
    """A code tool that looks just like a code node's is told as one, which is as true."""
    if tool is None or not re.fullmatch(rf"{re.escape(node['name'])}(_\d+)?", tool["name"]):
        return False
    traits = tool_traits(tool)
    schema = tool["input_schema"]
    arguments = schema.get("properties") if isinstance(schema, dict) else None
    takes_anything = isinstance(arguments, dict) and not any(arguments.values())
    return bool(traits.inline or (traits.code and takes_anything and not tool["description"]))


def _history(graph: Graph, tools: list[Tool]) -> int | None:
    """A graph without `history` recalls one turn for the sake of its state, and shows it nobody."""
    inlines = [tool_traits(tool).inline for tool in tools]
    is_shown = any(each and each["history"] for each in inlines) or any(
        tool_traits(tool).handoff for tool in tools
    )
    turns = graph.get("history_turns")
    return None if turns == 1 and "state" in graph and not is_shown else turns


def _graph(graph: Graph) -> dict[str, Any]:
    schedule = graph.get("schedule")
    return {"output": graph["output"], "side_by_side": schedule["concurrency"] if schedule else 1}


def _node(
    name: str, node: Node, own: Tool | None, workflows: Mapping[str, Workflow]
) -> dict[str, Any]:
    needed = needed_names(node)
    after = [
        edge["source"] if edge["port"] is None else f"{edge['source']}.{edge['port']}"
        for edge in node["edges"]
        if edge["port"] is not None or edge["source"] not in needed
    ]
    return {"name": name, "after": after, **_passes(node), **_work(node, own, workflows)}


def _passes(node: Node) -> dict[str, Any]:
    traits = node_traits(node)
    looping, loop = traits.call or traits.block, traits.loop
    keys: dict[str, Any] = {"concurrency": 1, "on_error": looping and looping["on_error"]}
    if loop is None:
        return keys
    if loop["kind"] == "each":
        return keys | {"each": loop["over"], "concurrency": loop["concurrency"]}
    return keys | {"repeat": {"until": loop["until"], "max": loop["max"]}}


def _work(node: Node, own: Tool | None, workflows: Mapping[str, Workflow]) -> dict[str, Any]:
    match node["kind"]:
        case "tool" | "each" | "repeat":
            if own is None:
                return {"kind": "tool node", "tool": node["tool"], "with": node["arguments"]}
            if code := tool_traits(own).code:
                return {"kind": "code node", "code": code, "with": node["arguments"]}
            return _model_node(node["arguments"], own, workflows)
        case "block":
            return {"kind": "block", **_graph(node["graph"])}
        case "route":
            ports = [{"name": name, "condition": test} for name, test in node["ports"]]
            return {"kind": "route", "ports": ports}
        case "value":
            return {"kind": "value node", "value": node["value"]}
        case "first":
            return {"kind": "`first` node", "first": node["choices"]}
        case "set":
            values = {each["name"]: each["value"] for each in node["assignments"]}
            return {"kind": "`set` node", "set": values}


def _model_node(arguments: Any, tool: Tool, workflows: Mapping[str, Workflow]) -> dict[str, Any]:
    """The prompt reads its values from the call's arguments, so those are a part of it."""
    traits, given = tool_traits(tool), dict(arguments.get("members", []))
    constant = arguments.get("value")
    sent = given.get("input", constant.get("input") if isinstance(constant, dict) else constant)
    node = {"kind": "model node", "input": _unwrapped(sent), **(traits.inline or {})}
    workflow = workflows.get(traits.workflow or "")
    if workflow is None or workflow["agent"] is None:
        return node
    return node | {
        **workflow["agent"],
        "prompt": [workflow["agent"]["prompt"], given.get("values")],
        "tools": [each["name"] for each in workflow["tools"]],
        "output_schema": workflow["output_schema"],
        "limits": workflow["limits"],
    }


def _unwrapped(template: Any) -> Any:
    """A constant has one form, whether or not the arguments around it are constant too."""
    is_constant = isinstance(template, dict) and template.get("kind") == "value"
    return template.get("value") if is_constant else template
