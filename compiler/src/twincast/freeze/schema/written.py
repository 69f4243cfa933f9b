"""Freezes a schema that the author wrote, and reports its problems at their lines."""

from __future__ import annotations

from typing import Any

from ...source.document import KeyPath
from ...source.nodes import YamlNode
from ..base.context import Context
from ..base.frozen_text import freeze_text
from .lowering import lower_schema

_TEXT_KEYWORDS = ("const", "default", "description", "enum", "examples", "pattern", "title")


def freeze_schema(context: Context, schema: Any, at: KeyPath) -> Any:
    """The schema in the subset that the engines validate, or `{}` after a mistake."""
    return lower_written(context, freeze_texts(context, schema, at), at)


def lower_written(context: Context, schema: Any, at: KeyPath) -> Any:
    lowered = lower_schema(schema)
    for problem in lowered.problems:
        context.report((*at, *problem.path), "invalid-schema", problem.message, problem.fix)
    return {} if lowered.problems else lowered.schema


def freeze_texts(context: Context, value: Any, at: KeyPath) -> Any:
    if isinstance(value, str):
        return value if at[-1] == "pattern" else freeze_text(context, value, at)
    if isinstance(value, list):
        return [freeze_texts(context, item, (*at, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        members = {**value, **_typed_texts(context, value, at)}
        return {key: freeze_texts(context, item, (*at, key)) for key, item in members.items()}
    return value


def _typed_texts(context: Context, schema: dict[str, Any], at: KeyPath) -> dict[str, Any]:
    """Under `type: string`, `enum: [1.10, true]` lists the texts that were typed."""
    if schema.get("type") != "string":
        return {}
    nodes = {key: context.document.node((*at, key)) for key in _TEXT_KEYWORDS if key in schema}
    return {key: _as_typed(node) for key, node in nodes.items() if node}


def _as_typed(node: YamlNode) -> Any:
    if isinstance(node.value, list):
        return [_as_typed(item) for item in node.value]
    return node.typed if isinstance(node.value, int | float) else node.to_json()
