"""What each filter takes and gives, checked against the types that a schema declares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from twincast_runtime.spec import Filter
from twincast_runtime.values.schema import type_name

from ...source.templates import TemplateError

_ANY_TYPE = frozenset(("array", "boolean", "null", "number", "object", "string"))
_TAKEN = {
    "join": ({"array"}, "a list"),
    "length": ({"array", "object", "string"}, "a list, a text or an object"),
}
_GIVEN = {"json": {"string"}, "parse": _ANY_TYPE, "join": {"string"}, "length": {"number"}}


def name_of(applied: Filter) -> str:
    return applied if isinstance(applied, str) else applied["kind"]


def types_of(schema: Any) -> frozenset[str]:
    """The types that a schema's `type` allows. An integer counts as a number."""
    declared = schema.get("type", _ANY_TYPE) if isinstance(schema, dict) else _ANY_TYPE
    names = [declared] if isinstance(declared, str) else declared
    return frozenset("number" if name == "integer" else name for name in names)


def filtered_types(schema: Any, filters: Sequence[Filter]) -> frozenset[str]:
    """The types that a value may have after the filters.

    Raises TemplateError for a filter that can never get a value that it is for.
    """
    types = types_of(schema)
    for applied in filters:
        if not isinstance(applied, str) and applied["kind"] == "default":
            types = types - {"null"} | types_of({"type": type_name(applied["value"])})
            continue
        name = name_of(applied)
        taken, wanted = _TAKEN.get(name, (_ANY_TYPE, ""))
        if types.isdisjoint(taken):
            cause = f"`{name}` takes {wanted}, but gets a value of type {spell_types(types)}."
            raise TemplateError(cause, "Remove the filter, or correct the path or its schema.")
        types = frozenset(_GIVEN[name])
    return types


def spell_types(types: frozenset[str]) -> str:
    return " or ".join(sorted(types))
