"""Conditions: `{at: PATH, …JSON Schema keywords}`, combined with `all`, `any` and `not`."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import Condition

from ..source.shape_faults import spell
from .context import Context
from .frozen_text import freeze_schema
from .templates import Place, freeze_bare_path

ALWAYS: Condition = {"kind": "all", "parts": []}

# JSON Schema lets a value of another type pass these keywords. A condition does not.
_KEYWORDS_BY_TYPE = {
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
    "string": {"minLength", "maxLength", "pattern"},
    "array": {"minItems", "maxItems", "uniqueItems", "contains", "items", "prefixItems"},
    "object": {
        *("required", "properties", "patternProperties", "additionalProperties", "propertyNames"),
        *("minProperties", "maxProperties", "dependentRequired", "dependentSchemas"),
    },
}
_FORMS = "Write `{at: PATH, minimum: 100}`, `{all: […]}`, `{any: […]}` or `{not: CONDITION}`."


def freeze_condition(context: Context, source: Any, place: Place) -> Condition:
    match source:
        case {"at": _}:
            return _test(context, source, place)
        case {"not": inner} if len(source) == 1:
            return {
                "kind": "none",
                "parts": [freeze_condition(context, inner, place.member("not"))],
            }
        case {"all": [_, *_] as parts} if len(source) == 1:
            return {"kind": "all", "parts": _parts(context, parts, place.member("all"))}
        case {"any": [_, *_] as parts} if len(source) == 1:
            return {"kind": "any", "parts": _parts(context, parts, place.member("any"))}
    context.report(place.at, "invalid-condition", f"{spell(place.at)} is not a condition.", _FORMS)
    return ALWAYS


def _parts(context: Context, parts: list[Any], place: Place) -> list[Condition]:
    return [freeze_condition(context, part, place.item(index)) for index, part in enumerate(parts)]


def _test(context: Context, source: dict[str, Any], place: Place) -> Condition:
    at = freeze_bare_path(context, source["at"], place.member("at"))
    if at["filters"]:
        cause = "A condition's path takes no filter."
        fix = "Convert the value in a `value` node, and test that."
        context.report((*place.at, "at"), "invalid-condition", cause, fix)
    keywords = {key: value for key, value in source.items() if key != "at"}
    schema = freeze_schema(context, keywords, place.at)
    types = [name for name, known in _KEYWORDS_BY_TYPE.items() if known & keywords.keys()]
    if len(types) > 1 and "type" not in keywords:
        cause = f"No value is both of type {types[0]} and of type {types[1]}."
        context.report(place.at, "invalid-condition", cause, "Use `any` with two conditions.")
    elif types and "type" not in keywords and isinstance(schema, dict):
        schema = {"type": types[0], **schema}
    return {"kind": "test", "at": at, "schema": schema}
