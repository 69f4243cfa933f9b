"""A server's input schema, without the parts that the engines cannot check."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from ...schema import keywords
from ...schema.lowering import LoweredSchema, SchemaProblem, lower_schema
from ...schema.parts import positions
from ...schema.references import SchemaPath

# A subschema that accepts more makes each of these accept less.
_INVERTING = {"not": ("not",), "if": ("if", "then", "else"), "contains": ("maxContains",)}


def lower_listed(listed: dict[str, Any]) -> tuple[LoweredSchema, list[SchemaProblem]]:
    """Lowers the schema, and gives the problems for which a part of it was left out.

    What remains accepts all that the whole does, and the server checks the rest.
    """
    schema = deepcopy({"type": "object", **listed})
    unchecked: list[SchemaProblem] = []
    while (lowered := lower_schema(schema, strict=False)).problems:
        before = deepcopy(schema)
        places = dict(positions(schema))
        holders = [_leave_out(schema, each.path, places) for each in lowered.problems if each.path]
        if schema == before:
            break
        _widen(schema, set(map(id, holders)))
        unchecked += lowered.problems
    return lowered, unchecked


def _leave_out(schema: Any, path: SchemaPath, places: Container[SchemaPath]) -> Any:
    """Returns the mapping or list that has changed. An earlier problem may have taken it away."""
    with suppress(LookupError, TypeError):
        holder: Any = reduce(getitem, path[:-1], schema)
        if isinstance(holder, list):
            holder[int(path[-1])] = {}
        elif path[:-1] in places or path[-2] not in keywords.NAMED_SUBSCHEMAS:
            left_out = holder.pop(path[-1])
            if path[-1] == "pattern":
                lines = (holder.get("description"), keywords.pattern_note(left_out))
                holder["description"] = "\n".join(each for each in lines if isinstance(each, str))
        elif path[-2] == "patternProperties":
            del holder[path[-1]]
            # The properties that the pattern stood for would now count as additional.
            reduce(getitem, path[:-2], schema).pop("additionalProperties", None)
        else:
            holder[path[-1]] = {}
        return holder
    return None


def _widen(root: dict[str, Any], changed: set[int]) -> None:
    def may_have_changed(value: Any) -> bool:
        if isinstance(value, dict):
            inner = value.values()
            return id(value) in changed or "$ref" in value or any(map(may_have_changed, inner))
        return isinstance(value, list) and (
            id(value) in changed or any(map(may_have_changed, value))
        )

    for _, schema in reversed(list(positions(root))):
        affected = [key for key in (*_INVERTING, "oneOf") if may_have_changed(schema.get(key))]
        for keyword in affected:
            changed.add(id(schema))
            if keyword == "oneOf":
                schema.setdefault("anyOf", schema.pop("oneOf"))
            for dependent in _INVERTING.get(keyword, ()):
                schema.pop(dependent, None)
