"""What is wrong with an input, as near to a form's fields as its schema allows."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from twincast_runtime.values.json import Json
from twincast_runtime.values.schema import SchemaError, schema_errors

_MOST_FAULTS = 100
_MOST_NESTED_UNIONS = 8


def input_faults(schema: Json, value: Json) -> list[SchemaError]:
    """The engine's errors. Where it only says that no alternative fits, those of the nearest."""
    definitions = schema.get("$defs", {}) if isinstance(schema, dict) else {}
    errors = schema_errors(schema, value)
    return list(islice(_narrowed(errors, value, definitions, _MOST_NESTED_UNIONS), _MOST_FAULTS))


def _narrowed(
    errors: list[SchemaError], value: Json, definitions: Json, depth: int
) -> Iterator[SchemaError]:
    for error in errors:
        nearest: list[SchemaError] = []
        member = _member_at(value, error["path"])
        if depth and error["keyword"] in ("anyOf", "oneOf"):
            nearest = _errors_of_nearest(error["expected"], member, definitions)
        if not nearest:
            yield error
        for inner in _narrowed(nearest, member, definitions, depth - 1):
            yield {**inner, "path": error["path"] + inner["path"]}


def _errors_of_nearest(alternatives: Any, value: Json, definitions: Json) -> list[SchemaError]:
    """Empty if several are as near as each other."""
    tried = [schema_errors({"allOf": [each], "$defs": definitions}, value) for each in alternatives]
    meant = sorted((each for each in tried if not any(map(_rules_out, each))), key=len)
    is_clear = len(meant) == 1 or (len(meant) > 1 and len(meant[0]) < len(meant[1]))
    return meant[0] if is_clear else []


def _rules_out(error: SchemaError) -> bool:
    """Whether the value has another type, or a member that names another alternative."""
    if not error["path"]:
        return error["keyword"] in ("type", "const")
    has_one_value = isinstance(error["expected"], list) and len(error["expected"]) == 1
    is_constant = error["keyword"] == "const" or (error["keyword"] == "enum" and has_one_value)
    return is_constant and error["path"].count("/") == 1


def _member_at(value: Any, pointer: str) -> Json:
    for token in pointer.split("/")[1:]:
        key = token.replace("~1", "/").replace("~0", "~")
        value = value[int(key)] if isinstance(value, list) else value[key]
    member: Json = value
    return member
