"""What a JSON Schema says about a value's static type, for either language to spell.

A shape admits every value that the schema does. What a type cannot say is left to the validator.
"""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias


@dataclass(frozen=True)
class Scalar:
    """A type with no parts. A `big integer` may be beyond 2^53, where JavaScript needs a bigint."""

    kind: Literal[
        "any", "never", "null", "boolean", "string", "number", "integer", "big integer", "file"
    ]


@dataclass(frozen=True)
class Constant:
    value: str | bool | int


@dataclass(frozen=True)
class Sequence:
    item: "Shape"


@dataclass(frozen=True)
class Dictionary:
    """An object with any keys, and values of one shape."""

    value: "Shape"


@dataclass(frozen=True)
class Field:
    key: str
    shape: "Shape"
    required: bool
    description: str


@dataclass(frozen=True)
class Record:
    """An object with named fields. One that is `closed` has no others."""

    fields: tuple[Field, ...]
    closed: bool


@dataclass(frozen=True)
class Choice:
    """A union of shapes."""

    options: tuple["Shape", ...]


Shape: TypeAlias = Scalar | Constant | Sequence | Dictionary | Record | Choice

ANY = Scalar("any")
NEVER = Scalar("never")
SAFE_INTEGER = 2**53 - 1


def shape_of(schema: Any) -> Shape:
    if not isinstance(schema, dict):
        return ANY if schema else NEVER
    if "const" in schema:
        return _constant(schema["const"])
    if "enum" in schema:
        return _choice([_constant(value) for value in schema["enum"]])
    if "type" in schema:
        names = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return _choice([_typed(name, schema) for name in names])
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            return _choice([shape_of(option) for option in schema[keyword]])
    parts = (shape_of(part) for part in schema.get("allOf", []))
    return next((part for part in parts if part != ANY), ANY)


def _constant(value: object) -> Shape:
    if value is None:
        return Scalar("null")
    if isinstance(value, int) and abs(value) > SAFE_INTEGER:
        return Scalar("big integer")
    if isinstance(value, str | bool | int):
        return Constant(value)
    return Scalar("number") if isinstance(value, float) else ANY


def _choice(options: list[Shape]) -> Shape:
    if ANY in options:
        return ANY
    possible = tuple(option for option in options if option != NEVER)
    if len(possible) > 1:
        return Choice(possible)
    return possible[0] if possible else NEVER


def _typed(name: Any, schema: dict[str, Any]) -> Shape:
    if name == "object":
        return _object(schema)
    if name == "array":
        items = [*schema.get("prefixItems", []), schema.get("items", True)]
        return Sequence(_choice([shape_of(item) for item in items]))
    if name == "integer":
        lowest = schema.get("minimum", schema.get("exclusiveMinimum", -SAFE_INTEGER - 1))
        highest = schema.get("maximum", schema.get("exclusiveMaximum", SAFE_INTEGER + 1))
        is_safe = lowest >= -SAFE_INTEGER and highest <= SAFE_INTEGER
        return Scalar("integer" if is_safe else "big integer")
    return Scalar(name)


def _object(schema: dict[str, Any]) -> Shape:
    others = [schema.get("additionalProperties", True)]
    others += schema.get("patternProperties", {}).values()
    other = _choice([shape_of(each) for each in others])
    properties = schema.get("properties", {})
    if not properties:
        return Dictionary(other)
    required = schema.get("required", [])
    fields = [
        Field(key, shape_of(value), key in required, _description(value))
        for key, value in properties.items()
    ]
    fields += [Field(key, other, True, "") for key in required if key not in properties]
    return Record(tuple(fields), closed=other == NEVER)


def _description(schema: Any) -> str:
    return str(schema.get("description", "")) if isinstance(schema, dict) else ""
