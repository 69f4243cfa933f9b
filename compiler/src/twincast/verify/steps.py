"""Reads a step, such as `2.tool.get_order.1`, and finds what it names in a snapshot or scenario."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from twincast_runtime.spec import HttpCall, Model, Spec, Tool, Workflow

from .scenario import Reply, Script

KeyPath: TypeAlias = tuple[str | int, ...]
Endpoint: TypeAlias = Model | HttpCall

_POSITION = re.compile(r"([0-9]+)\.(?:(model|judge)|tool\.(.+))\.([1-9][0-9]*)")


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


def find_reply(script: Script, positions: Sequence[Position]) -> tuple[KeyPath, Reply | None]:
    """Where the scenario keeps the reply for a step, and the reply if it is there."""
    position, *inner = positions
    index = position.ordinal - 1
    if position.section != "tools":
        replies = script.model if position.section == "model" else script.judge
        return (position.section, index), replies[index] if index < len(replies) else None

    path: KeyPath = ("tools", position.tool)
    entry = script.tools.get(position.tool)
    if isinstance(entry, list):
        path = (*path, index)
        entry = entry[index] if index < len(entry) else None
    if entry is None or not inner:
        return path, entry
    inner_path, reply = find_reply(entry, inner)
    return (*path, *inner_path), reply


def endpoints_at(spec: Spec, positions: Sequence[Position]) -> list[Endpoint]:
    """The frozen requests that a step may be."""
    *outer, last = positions
    workflow = workflow_at(spec, [position.tool for position in outer])
    if workflow is None:
        return []
    if last.section != "tools":
        return list(_models(workflow, last.section))
    tool = tool_named(workflow, last.tool)
    return [] if tool is None else _requests(tool)


def all_endpoints(spec: Spec) -> Iterator[Endpoint]:
    for workflow in (spec, *spec["workflows"].values()):
        yield from _models(workflow, "model")
        yield from _models(workflow, "judge")
        for tool in workflow["tools"]:
            yield from _requests(tool)


def workflow_at(spec: Spec, tools: Sequence[str]) -> Workflow | None:
    """The workflow that is reached by calling each of `tools` inside the one before it."""
    workflow: Workflow = spec
    for name in tools:
        tool = tool_named(workflow, name)
        if tool is None or tool["call_kind"] != "workflow":
            return None
        workflow = spec["workflows"][tool["call_spec"]["workflow"]]
    return workflow


def tool_named(workflow: Workflow, name: str) -> Tool | None:
    return next((tool for tool in workflow["tools"] if tool["name"] == name), None)


def tool_names(path: KeyPath) -> list[str]:
    """The tools that a scenario's key path leads through, from the outermost in."""
    keys = [key for key in path if isinstance(key, str)]
    return keys[1::2]


def show_path(path: KeyPath) -> str:
    """A reply's place for a reader, who counts from 1: `tools.get_order, reply 2`."""
    text = "".join(f", reply {key + 1}" if isinstance(key, int) else f".{key}" for key in path)
    return text.removeprefix(".")


def _requests(tool: Tool) -> list[Endpoint]:
    return [tool["call_spec"]] if tool["call_kind"] == "http" else []


def _models(workflow: Workflow, section: str) -> list[Model]:
    agent = workflow["agent"]
    if agent is None:
        return []
    if section == "model":
        return [agent["model"], agent["repair"]["model"]]
    grader = agent["judge"]["grader"] if agent["judge"] else None
    return [grader["model"]] if grader else []
