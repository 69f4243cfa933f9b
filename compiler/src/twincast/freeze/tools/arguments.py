"""A tool's input schema, from `args` or `input_schema`."""

from __future__ import annotations

from typing import Any

from ...source.document import KeyPath
from ...source.mistakes import spell
from ...source.tools import DeclaredToolEntry
from ..base.context import Context
from ..base.scopes import FILE_SCHEMA, closed_object
from ..schema.written import freeze_schema


def freeze_arguments(context: Context, entry: DeclaredToolEntry, at: KeyPath) -> Any:
    if entry.input_schema is None:
        return _from_args(context, entry.args or {}, (*at, "args"))
    schema_at = (*at, "input_schema")
    if entry.args is not None:
        cause = f"{spell(at)} has both `args` and `input_schema`."
        context.report(schema_at, "conflicting-keys", cause, "Remove one of the two.")
    schema = freeze_schema(context, entry.input_schema, schema_at)
    if not isinstance(schema, dict) or schema.get("type", "object") != "object":
        cause = "A tool's arguments are always an object."
        context.report((*schema_at, "type"), "invalid-schema", cause, "Write `type: object`.")
        return {}
    return schema if "type" in schema else {"type": "object", **schema}


def _from_args(context: Context, args: dict[str, str | dict[str, Any]], at: KeyPath) -> Any:
    properties = {}
    required = []
    for name, declared in args.items():
        schema = {"type": declared} if isinstance(declared, str) else dict(declared)
        is_optional = "optional" in schema and context.read(bool, (*at, name, "optional"))
        schema.pop("optional", None)
        properties[name] = freeze_schema(context, _with_files(schema), (*at, name))
        if not is_optional:
            required.append(name)
    return closed_object(properties, required)


def _with_files(schema: dict[str, Any]) -> dict[str, Any]:
    """`file` is a type of `args` alone, for an argument or for the items of one."""
    if schema.get("type") == "file":
        return schema | FILE_SCHEMA
    items = schema.get("items")
    return {**schema, "items": _with_files(items)} if isinstance(items, dict) else schema
