"""Visits the schemas inside a schema."""

from collections.abc import Callable, Iterator
from typing import Any

from . import keywords
from .references import SchemaPath


def positions(schema: Any, path: SchemaPath = ()) -> Iterator[tuple[SchemaPath, dict[str, Any]]]:
    """Each schema inside a schema, itself first."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for keyword, value in schema.items():
        if keyword in keywords.NAMED_SUBSCHEMAS and isinstance(value, dict):
            for name, inner in value.items():
                yield from positions(inner, (*path, keyword, name))
        elif keyword in keywords.SUBSCHEMAS and isinstance(value, list):
            for index, inner in enumerate(value):
                yield from positions(inner, (*path, keyword, index))
        elif keyword in keywords.SUBSCHEMAS:
            yield from positions(value, (*path, keyword))


def map_parts(schema: dict[str, Any], change: Callable[[dict[str, Any]], Any]) -> dict[str, Any]:
    """A copy of a lowered schema, with each schema directly inside it changed."""

    def changed(part: Any) -> Any:
        return change(part) if isinstance(part, dict) else part

    copied = dict(schema)
    for keyword, value in schema.items():
        if keyword in keywords.ONE_SCHEMA:
            copied[keyword] = changed(value)
        elif keyword in keywords.SCHEMA_LISTS:
            copied[keyword] = [changed(each) for each in value]
        elif keyword in keywords.SCHEMA_MAPS or keyword == "$defs":
            copied[keyword] = {name: changed(each) for name, each in value.items()}
    return copied
