"""Reads a step, such as `2.tool.get_order.1`, and finds what it names in a snapshot or scenario."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from twincast_runtime.spec import Criterion, Spec, Tool, Workflow, tool_traits

from ...source.document import KeyPath
from . import MODEL_ROLES, ModelReply, Reply, Script, ToolReply

_Entry = TypeVar("_Entry")

_ROLES = "|".join((*MODEL_ROLES, "embed", "fallback", "branch"))
_POSITION = re.compile(rf"([0-9]+)\.(?:({_ROLES})|(tool|node)\.(.+))\.([1-9][0-9]*)")


class Position(NamedTuple):
    """One level of a step. `section` is the scenario's key, and `ordinal` counts from 1.

    `name` is that of a tool or a node. The section `branch` is a chain of nodes, which has no key.
    """

    sequence: int
    section: str
    name: str
    ordinal: int


def parse_step(step: str) -> list[Position]:
    """The levels from the outermost workflow in. Text that is not a step has none."""
    positions = []
    for level in step.split("/"):
        match = _POSITION.fullmatch(level)
        if match is None:
            return []
        sequence, role, noun, name, ordinal = match.groups()
        positions.append(Position(int(sequence), role or f"{noun}s", name or "", int(ordinal)))
    return positions


def without_nodes(positions: Sequence[Position]) -> list[Position]:
    """The levels that are calls. Chains, nodes and passes lie within one workflow."""
    return [position for position in positions if position.section not in ("branch", "nodes")]


def called_tools(positions: Sequence[Position]) -> list[str]:
    return [position.name for position in positions if position.section == "tools"]


def node_of(positions: Sequence[Position]) -> str:
    """The innermost node that has steps of its own. There may be none."""
    return next((each.name for each in reversed(positions) if each.section == "nodes"), "")


def without_fallback(positions: Sequence[Position]) -> Sequence[Position]:
    """The step of the model call that a fallback's step lies in. Any other step stays as it is."""
    return positions[:-1] if positions and positions[-1].section == "fallback" else positions


def find_reply(script: Script, positions: Sequence[Position]) -> tuple[KeyPath, Reply | None]:
    """Where the scenario keeps the reply for a step, and the reply if it is there."""
    position, *inner = positions
    if position.section == "branch" and inner:
        return find_reply(script, inner)
    if position.section == "nodes" and inner:
        return _find_for_node(script, position, inner)
    if position.section == "embed":
        return ("embed",), script.embed if isinstance(script, ToolReply) else None
    if position.section != "tools":
        said = script.said(position.section) if position.section in MODEL_ROLES else []
        return _find_said(said, positions)

    path, entry = _entry_at(script.tools, position)
    if entry is None or not inner:
        return path, entry
    inner_path, reply = find_reply(entry, inner)
    return (*path, *inner_path), reply


def _find_for_node(
    script: Script, node: Position, inner: list[Position]
) -> tuple[KeyPath, Reply | None]:
    """The node's own reply, or else the tool's. In the tool's list, each pass takes the next."""
    path, entry = _entry_at(script.nodes, node)
    own_path, own = find_reply(entry or Script(), inner)
    if own is None:
        first = next((at for at, each in enumerate(inner) if each.section == "tools"), 0)
        call = inner[first]._replace(ordinal=max(inner[first].ordinal, node.ordinal))
        shared_path, shared = find_reply(script, [*inner[:first], call, *inner[first + 1 :]])
        if shared is not None or node.name not in script.nodes:
            return shared_path, shared
    return (*path, *own_path), own


def _entry_at(
    named: Mapping[str, _Entry | list[_Entry]], position: Position
) -> tuple[KeyPath, _Entry | None]:
    entry, index = named.get(position.name), position.ordinal - 1
    if not isinstance(entry, list):
        return (position.section, position.name), entry
    return (position.section, position.name, index), entry[index] if index < len(entry) else None


def _find_said(
    replies: Sequence[ModelReply], positions: Sequence[Position]
) -> tuple[KeyPath, Reply | None]:
    position, *inner = positions
    index = position.ordinal - 1
    reply = replies[index] if index < len(replies) else None
    if not inner:
        return (position.section, index), reply
    inner_path, found = _find_said(reply.fallback if reply else [], inner)
    return (position.section, index, *inner_path), found


def workflow_at(spec: Spec, tools: Sequence[str]) -> Workflow | None:
    """The workflow that is reached by calling each of `tools` inside the one before it."""
    workflow: Workflow = spec
    for name in tools:
        tool = tool_named(workflow, name)
        key = tool_traits(tool).workflow if tool else None
        if key is None:
            return None
        workflow = spec["workflows"][key]
    return workflow


def tool_named(workflow: Workflow, name: str) -> Tool | None:
    return next((tool for tool in workflow["tools"] if tool["name"] == name), None)


def criteria_of(workflow: Workflow) -> list[Criterion]:
    judge = workflow["agent"]["judge"] if workflow["agent"] else None
    return judge["criteria"] if judge else []


def tool_at(spec: Spec, positions: Sequence[Position]) -> Tool | None:
    """The tool that a step calls, if it calls one."""
    workflow = workflow_at(spec, called_tools(positions[:-1]))
    return tool_named(workflow, positions[-1].name) if workflow and positions else None


def tool_names(path: KeyPath) -> list[str]:
    """The tools that a scenario's key path leads through, from the outermost in."""
    keys = [key for key in path if isinstance(key, str)]
    return [
        name for section, name in zip(keys[::2], keys[1::2], strict=False) if section == "tools"
    ]


def show_path(path: KeyPath) -> str:
    """A reply's place for a reader, who counts from 1: `tools.get_order, reply 2`."""
    text = ""
    for at, key in enumerate(path):
        noun = "pass" if at >= 2 and path[at - 2] == "nodes" else "reply"
        joint = ", " if at and isinstance(path[at - 1], int) else "."
        text += f", {noun} {key + 1}" if isinstance(key, int) else f"{joint}{key}"
    return text.removeprefix(".")
