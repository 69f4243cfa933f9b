"""A script, which has the keys of a scenario: checks it, and finds the reply for a step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias, get_args
from urllib.parse import unquote

from ..errors import UsageError
from ..protocol.wording import Wording
from ..spec import ModelRole, Spec, Workflow, tool_traits
from ..values.fields import list_at, members_at, other_members, value_at
from ..values.json import Json, sorted_keys
from ..values.schema import schema_errors

Script: TypeAlias = Mapping[str, Any]

_ROLES: tuple[str, ...] = get_args(ModelRole)
_TEXT: Json = {"type": "string"}
_COUNT: Json = {"type": "integer", "minimum": 0}
_OBJECT: Json = {"type": "object"}
_OF_ANY_REPLY: dict[str, Json] = {
    "delay": {"type": "number", "minimum": 0},
    "status": _COUNT,
    "text": _TEXT,
    "fault": {"enum": ["reset", "stall"]},
}
_OF_A_MODEL: dict[str, Json] = {
    **_OF_ANY_REPLY,
    "think": _TEXT,
    "say": _TEXT,
    "call": {"type": ["object", "array"], "items": _OBJECT},
    "finish": _TEXT,
    "usage": {"type": "object", "additionalProperties": _COUNT},
    "fallback": {"type": "array"},
}
_OF_A_JUDGE: dict[str, Json] = {**_OF_A_MODEL, "scores": _OBJECT, "feedback": _TEXT}
_FILE: Json = {
    "type": "object",
    "properties": {"name": _TEXT, "media_type": _TEXT, "text": _TEXT, "data": _TEXT},
    "required": ["name"],
}
_OF_A_TOOL: dict[str, Json] = {
    **_OF_ANY_REPLY,
    "json": True,
    "error": _TEXT,
    "file": _FILE,
    "embed": {"type": "array"},
}
_OF_A_WORKFLOW: dict[str, Json] = {
    **{role: {"type": "array"} for role in _ROLES},
    "tools": _OBJECT,
    "nodes": _OBJECT,
}
# A test may load a whole scenario, and use the keys that describe the run itself.
_OF_THE_TOP: dict[str, Json] = {
    **_OF_A_WORKFLOW,
    **dict.fromkeys(("twincast", "input", "files", "history", "state", "expect"), True),
    **dict.fromkeys(("caller", "session", "earlier", "approve"), True),
    "env": {"type": "object", "additionalProperties": {"type": ["string", "null"]}},
    "now": _TEXT,
    "seed": _TEXT,
}


class _Level(NamedTuple):
    """One level of a step, such as `2.tool.get_order.1`. Only a tool and a node have a `name`."""

    source: str
    name: str
    ordinal: int


def check_script(spec: Spec, script: Json) -> None:
    """Raises `UsageError` for a mistake."""
    _check_members(spec, script, _OF_THE_TOP, "script")
    _check_workflow(spec, spec, script, "script")


def find_reply(script: Json, step: str) -> dict[str, Json] | None:
    levels = []
    for level in step.split("/"):
        _, source, *name, ordinal = level.split(".")
        levels.append(_Level(source, unquote(".".join(name)), int(ordinal)))
    reply = _find(script, levels)
    return reply if isinstance(reply, dict) else None


def scores_in(reply: Json) -> dict[str, Json]:
    """A judge's scores stand beside its other keys, or under `scores`."""
    return other_members(reply, *_OF_A_JUDGE) | members_at(reply, "scores")


def _check_workflow(spec: Spec, workflow: Workflow, script: Json, where: str) -> None:
    for role in _ROLES:
        if workflow["graph"] and list_at(script, role):
            raise UsageError(
                f"{where} has {role}, but its workflow is a graph. "
                f"Put a model node's replies under tools.NODE.{role}."
            )
        _check_replies(spec, list_at(script, role), role, f"{where}.{role}")
    tools = {tool["name"]: tool for tool in workflow["tools"]}
    for name in sorted_keys(members_at(script, "tools")):
        if name not in tools:
            names = ", ".join(tools) or "none"
            raise UsageError(f"{where}.tools has {name}, which is no tool. The tools are: {names}.")
        traits, place = tool_traits(tools[name]), f"{where}.tools.{name}"
        if traits.code or traits.corpus or traits.payload:
            raise UsageError(f"{place} runs for real, since it sends nothing. Remove its reply.")
        for entry in _listed(value_at(script, "tools", name)):
            _check_members(spec, entry, _OF_A_WORKFLOW if traits.workflow else _OF_A_TOOL, place)
            if traits.workflow:
                _check_workflow(spec, spec["workflows"][traits.workflow], entry, place)
    for name in sorted_keys(members_at(script, "nodes")):
        for entry in _listed(value_at(script, "nodes", name)):
            _check_members(spec, entry, _OF_A_WORKFLOW, f"{where}.nodes.{name}")
            _check_workflow(spec, workflow, entry, f"{where}.nodes.{name}")


def _check_replies(spec: Spec, replies: list[Json], role: str, where: str) -> None:
    for index, reply in enumerate(replies):
        members = _OF_A_MODEL
        if role == "judge":
            members = {**_OF_A_JUDGE, **{name: {"type": "number"} for name in scores_in(reply)}}
        _check_members(spec, reply, members, f"{where}[{index}]")
        _check_replies(spec, list_at(reply, "fallback"), role, f"{where}[{index}].fallback")


def _check_members(spec: Spec, value: Json, members: dict[str, Json], where: str) -> None:
    schema: Json = {"type": "object", "properties": members, "additionalProperties": False}
    if errors := schema_errors(schema, value):
        raise UsageError(
            f"There is a mistake in {where}:\n{Wording(spec).schema_errors(errors)}\n"
            f"The keys there are: {', '.join(sorted_keys(members))}."
        )


def _listed(entry: Json) -> list[Json]:
    return entry if isinstance(entry, list) else [entry]


def _find(script: Json, levels: list[_Level]) -> Json:
    level, *inner = levels
    if level.source == "branch":
        return _find(script, inner)
    if level.source == "node":
        return _find_for_node(script, level, inner)
    if level.source == "embed":
        return script
    if level.source == "tool":
        entry = _entry_at(value_at(script, "tools", level.name), level)
    else:
        entry = value_at(script, level.source, level.ordinal - 1)
    return _find(entry, inner) if inner else entry


def _find_for_node(script: Json, node: _Level, inner: list[_Level]) -> Json:
    """The node's own reply, or else the tool's. In the tool's list, each pass takes the next."""
    own = _find(_entry_at(value_at(script, "nodes", node.name), node), inner)
    if own is not None:
        return own
    first = next((at for at, level in enumerate(inner) if level.source == "tool"), 0)
    call = inner[first]._replace(ordinal=max(inner[first].ordinal, node.ordinal))
    return _find(script, [*inner[:first], call, *inner[first + 1 :]])


def _entry_at(entry: Json, level: _Level) -> Json:
    return value_at(entry, level.ordinal - 1) if isinstance(entry, list) else entry
