"""Conditions: `{at: PATH, …JSON Schema keywords}`, combined with `all`, `any` and `not`."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import Condition, Test

from ...source.mistakes import spell
from ..base.context import Context
from ..base.filters import spell_types, types_of
from ..base.templates import TemplateSite, freeze_bare_path, types_at
from .operands import freeze_comparison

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


def freeze_condition(context: Context, source: Any, site: TemplateSite) -> Condition:
    match source:
        case {"at": _}:
            return _test(context, source, site)
        case {"not": inner} if len(source) == 1:
            return {
                "kind": "none",
                "parts": [freeze_condition(context, inner, site.member("not"))],
            }
        case {"all": [_, *_] as parts} if len(source) == 1:
            return {"kind": "all", "parts": _parts(context, parts, site.member("all"))}
        case {"any": [_, *_] as parts} if len(source) == 1:
            return {"kind": "any", "parts": _parts(context, parts, site.member("any"))}
    context.report(site.at, "invalid-condition", f"{spell(site.at)} is not a condition.", _FORMS)
    return ALWAYS


def _parts(context: Context, parts: list[Any], site: TemplateSite) -> list[Condition]:
    return [freeze_condition(context, part, site.item(index)) for index, part in enumerate(parts)]


def _test(context: Context, source: dict[str, Any], site: TemplateSite) -> Condition:
    at = freeze_bare_path(context, source["at"], site.member("at"))
    keywords = {key: value for key, value in source.items() if key != "at"}
    schema, operands = freeze_comparison(context, keywords, site)
    types = [name for name, known in _KEYWORDS_BY_TYPE.items() if known & keywords.keys()]
    if len(types) > 1 and "type" not in keywords:
        cause = f"No value is both of type {types[0]} and of type {types[1]}."
        context.report(site.at, "invalid-condition", cause, "Use `any` with two conditions.")
    elif types and "type" not in keywords and isinstance(schema, dict):
        schema = {"type": types[0], **schema}
    if at["filters"] and (given := types_at(at, site.scope)).isdisjoint(types_of(schema)):
        cause = (
            f"The condition is for a value of type {spell_types(types_of(schema))}, "
            f"but the filters give one of type {spell_types(given)}."
        )
        fix = "Use keywords for that type, such as `minimum` after `length`."
        context.report(site.at, "invalid-condition", cause, fix)
    test: Test = {"kind": "test", "at": at, "schema": schema}
    return {**test, "operands": operands} if operands else test
