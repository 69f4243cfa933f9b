"""Reads a step, such as `2.tool.get_order.1`, and finds what it names in a snapshot or scenario."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from twincast_runtime.spec import Spec, Tool, Workflow, tool_traits

from . import MODEL_ROLES, ModelReply, Reply, Script, ToolReply

KeyPath: TypeAlias = tuple[str | int, ...]

_ROLES = "|".join((*MODEL_ROLES, "embed", "fallback"))
_POSITION = re.compile(rf"([0-9]+)\.(?:({_ROLES})|tool\.(.+))\.([1-9][0-9]*)")


class Position(NamedTuple):
    """One level of a step. `section` is the scenario's key, and `ordinal` counts from 1."""

    sequence: int
    section: str
    tool: str
    ordinal: int


def parse_step(step: str) -> list[Position]:
    """The levels from the outermost workflow in. Text that is not a step has none."""
    positions = []
    for level in step.split("/"):
        match = _POSITION.fullmatch(level)
        if match is None:
            return []
        sequence, role, tool, ordinal = match.groups()
        positions.append(Position(int(sequence), role or "tools", tool or "", int(ordinal)))
    return positions


def without_fallback(positions: Sequence[Position]) -> Sequence[Position]:
    """The step of the model call that a fallback's step lies in. Any other step stays as it is."""
    return positions[:-1] if positions and positions[-1].section == "fallback" else positions


def find_reply(script: Script, positions: Sequence[Position]) -> tuple[KeyPath, Reply | None]:
    """Where the scenario keeps the reply for a step, and the reply if it is there."""
    position, *inner = positions
    index = position.ordinal - 1
    if position.section == "embed":
        return ("embed",), script.embed if isinstance(script, ToolReply) else None
    if position.section != "tools":
        said = script.said(position.section) if position.section in MODEL_ROLES else []
        return _find_said(said, positions)

    path: KeyPath = ("tools", position.tool)
    entry = script.tools.get(position.tool)
    if isinstance(entry, list):
        path = (*path, index)
        entry = entry[index] if index < len(entry) else None
    if entry is None or not inner:
        return path, entry
    inner_path, reply = find_reply(entry, inner)
    return (*path, *inner_path), reply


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


def tool_at(spec: Spec, positions: Sequence[Position]) -> Tool | None:
    """The tool that a step calls, if it calls one."""
    workflow = workflow_at(spec, [position.tool for position in positions[:-1]])
    return tool_named(workflow, positions[-1].tool) if workflow and positions else None


def tool_names(path: KeyPath) -> list[str]:
    """The tools that a scenario's key path leads through, from the outermost in."""
    keys = [key for key in path if isinstance(key, str)]
    return keys[1::2]


def show_path(path: KeyPath) -> str:
    """A reply's place for a reader, who counts from 1: `tools.get_order, reply 2`."""
    text = "".join(f", reply {key + 1}" if isinstance(key, int) else f".{key}" for key in path)
    return text.removeprefix(".")
