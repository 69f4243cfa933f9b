"""The `state` section, and the node that changes it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from twincast_runtime.spec import Assignment, StateMember
from twincast_runtime.values.schema import schema_errors, type_name

from ...diagnostics import suggest
from ...source.document import KeyPath
from ...source.graph import SetNodeEntry
from ...source.mistakes import spell
from ...source.templates import NAME
from ..base.context import Context
from ..base.scopes import RUN_SCHEMA, properties_of
from ..base.templates import TemplateSite, constant, freeze_json, ordered_json
from ..schema.written import freeze_schema
from .calls import typed_as_declared
from .outline import GraphOutline


def freeze_state(context: Context) -> dict[str, StateMember]:
    state: dict[str, StateMember] = {}
    declared = context.read(dict[str, Any], ("state",)) if context.has(("state",)) else None
    for name, written in (declared or {}).items():
        site = TemplateSite(("state", name))
        if name.startswith("_") or not re.fullmatch(NAME, name):
            fix = "Use letters, digits, `-` and `_`, and do not start with `_`."
            context.report(site.at, "invalid-name", f"No path can name `{name}`.", fix)
        schema = freeze_schema(context, _as_schema(context, written, site.at), site.at)
        default = None
        if isinstance(schema, dict) and "default" in schema:
            default = constant(schema["default"])
            _check_constant(context, default["value"], schema, site.member("default"))
        state[name] = {"name": name, "schema": schema, "default": default}
    return state


def _as_schema(context: Context, written: Any, at: KeyPath) -> Any:
    if isinstance(written, dict):
        return written
    if isinstance(written, str) and written:
        return {"type": written}
    cause = f"{spell(at)} must be a type or a schema, but is a value."
    fix = f"Write `{{type: {type_name(written)}, default: {ordered_json(written)}}}`."
    context.report(at, "wrong-type", cause, fix)
    return {}


def run_schema(state: Mapping[str, StateMember]) -> Any:
    """What a graph's nodes know as `run`."""
    if not state:
        return RUN_SCHEMA
    members = {name: member["schema"] for name, member in state.items()}
    closed = {"type": "object", "properties": members, "additionalProperties": False}
    return {**RUN_SCHEMA, "properties": {**properties_of(RUN_SCHEMA), "state": closed}}


def freeze_set_node(
    context: Context, entry: SetNodeEntry, site: TemplateSite, graph: GraphOutline
) -> dict[str, Any]:
    if graph.is_parallel:
        cause = "The passes of this block run side by side, so each would undo the others' `set`."
        fix = "Set the state in a node after the block, or remove the block's `concurrency`."
        context.report((*site.at, "set"), "conflicting-keys", cause, fix)
    assignments: list[Assignment] = []
    for name, written in entry.set.items():
        member = site.member("set").member(name)
        if name not in graph.state:
            fix = suggest(name, graph.state, otherwise="Declare it under `state`.")
            context.report(member.at, "unknown-path", f"The state has no member `{name}`.", fix)
            continue
        schema = graph.state[name]["schema"]
        value = freeze_json(context, typed_as_declared(context, written, member, schema), member)
        if value["kind"] == "value":
            _check_constant(context, value["value"], schema, member)
        assignments.append({"name": name, "value": value, "schema": schema})
    return {"kind": "set", "assignments": assignments}


def _check_constant(context: Context, value: Any, schema: Any, site: TemplateSite) -> None:
    if schema_errors(schema, value):
        cause = f"{ordered_json(value)} does not match the schema {ordered_json(schema)}."
        context.report(site.at, "wrong-type", cause, "Correct the value, or the schema in `state`.")
