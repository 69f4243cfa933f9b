"""Narrows a schema to what Anthropic's structured output takes: closed objects and no bounds.

What is left out still holds, since the prompt gives it and the engine checks the reply against it.
"""

from __future__ import annotations

from typing import Any

# Without these, a closed schema might shut out every answer that the whole one accepts.
_SHAPING = {"$ref", "allOf", "if", "prefixItems", "patternProperties", "minProperties"}
_SHAPING |= {"dependentRequired", "dependentSchemas"}


class Inexpressible(Exception):
    """The schema has no closed form that leaves a model its valid answers."""


def closed_schema(schema: Any) -> dict[str, Any]:
    if not isinstance(schema, dict) or not _SHAPING.isdisjoint(schema):
        raise Inexpressible
    described = {"description": schema["description"]} if "description" in schema else {}
    if "enum" in schema or "const" in schema:
        return {**described, "enum": _primitives(schema.get("enum", [schema.get("const")]))}
    if options := schema.get("anyOf") or schema.get("oneOf"):
        if "properties" in schema or "required" in schema:
            raise Inexpressible
        return {**described, "anyOf": [closed_schema(option) for option in options]}
    if "type" not in schema:
        raise Inexpressible
    closed = {**described, "type": schema["type"]}
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    if "object" in types:
        closed |= _closed_object(schema)
    if "array" in types:
        closed["items"] = closed_schema(schema.get("items"))
    return closed


def _primitives(values: list[Any]) -> list[Any]:
    if not values or any(isinstance(value, dict | list) for value in values):
        raise Inexpressible
    return values


def _closed_object(schema: dict[str, Any]) -> dict[str, Any]:
    properties, required = schema.get("properties", {}), schema.get("required", [])
    # An object that lists its properties and is silent about others loses nothing that was meant.
    wants_others = schema.get("additionalProperties", not properties) is not False
    if wants_others or not properties.keys() >= set(required):
        raise Inexpressible
    return {
        "properties": {name: closed_schema(member) for name, member in properties.items()},
        "required": required,
        "additionalProperties": False,
    }
