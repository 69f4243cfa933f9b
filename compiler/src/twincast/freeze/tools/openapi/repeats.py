"""Shortens a large input schema, in which inlining has written some parts out many times.

A model reads the schema in every request, and a family of types is often used in dozens of places.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from ...base.templates import ordered_json
from ...schema.parts import map_parts
from ..names import distinct_name

_LARGE_SCHEMA = 32_000
_SMALL_PART = 300


def without_repeats(schema: dict[str, Any]) -> dict[str, Any]:
    """Moves each sizeable part that occurs more than once to `$defs`."""
    if len(ordered_json(schema)) < _LARGE_SCHEMA:
        return schema
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    definitions: dict[str, Any] = dict.fromkeys(schema.get("$defs", ()))

    def count(part: dict[str, Any]) -> Any:
        key = _key(part)
        counts[key] += 1
        # What lies inside a repeat is written only once, with it.
        return map_parts(part, count) if counts[key] == 1 and len(key) > _SMALL_PART else part

    def share(part: dict[str, Any]) -> Any:
        key = _key(part)
        if len(key) <= _SMALL_PART:
            return part
        if counts[key] < 2:
            return map_parts(part, share)
        notes = {"description": part["description"]} if "description" in part else {}
        if key not in names:
            name = names[key] = distinct_name("part", definitions)
            definitions[name] = None
            definitions[name] = map_parts(_undescribed(part), share)
        return {**notes, "$ref": f"#/$defs/{names[key]}"}

    map_parts(schema, count)
    shorter = map_parts(schema, share)
    definitions |= shorter.get("$defs", {})
    return shorter | {"$defs": definitions} if definitions else shorter


def _key(part: dict[str, Any]) -> str:
    return ordered_json(_undescribed(part))


def _undescribed(part: dict[str, Any]) -> dict[str, Any]:
    """Each use of a type may describe it in its own words."""
    return {keyword: value for keyword, value in part.items() if keyword != "description"}
