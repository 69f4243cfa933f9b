"""Takes JSON Schemas apart. Where a schema leaves a choice, one way is taken at random."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeAlias

from twincast_runtime.values.json import Json, digest
from twincast_runtime.values.regex import search
from twincast_runtime.values.schema import schema_errors

Schema: TypeAlias = Any
Part: TypeAlias = dict[str, Any]
"""A schema whose references and combinations have been taken care of."""

TYPES = ("string", "object", "integer", "number", "array", "boolean", "null")

_DEEPEST = 6

# Each bound, the bound that it contradicts, and how far off that one lies.
_OPPOSITE_BOUNDS = {
    "minimum": ("exclusiveMaximum", 0),
    "maximum": ("exclusiveMinimum", 0),
    "exclusiveMinimum": ("maximum", 0),
    "exclusiveMaximum": ("minimum", 0),
    **{f"min{noun}": (f"max{noun}", -1) for noun in ("Length", "Items", "Properties")},
    **{f"max{noun}": (f"min{noun}", 1) for noun in ("Length", "Items", "Properties")},
}
_OTHER_ASSERTIONS = ("const", "enum", "pattern", "multipleOf", "uniqueItems", "anyOf", "oneOf")


class ListShape(NamedTuple):
    """What schemas ask of a list: schemas for every item, and the bounds of its length."""

    items: list[Schema]
    least: int
    most: float


class Schemas:
    """Works on schemas from many documents at once. Each must go through `adopt` first."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self._documents: dict[str, Schema] = {}

    def adopt(self, document: Schema) -> Schema:
        """The same schema, with references that hold wherever it is nested."""
        key = digest(document)
        if key not in self._documents:
            self._documents[key] = _rebased(document, f"#/$defs/{key}")
        return self._documents[key]

    def fits(self, schemas: list[Schema], value: Json) -> bool:
        return not schema_errors({"$defs": self._documents, "allOf": schemas}, value)

    def parts(self, schemas: Iterable[Schema]) -> list[Part]:
        """Plain schemas that are all to hold. A value made for them must still be tested."""
        return [part for schema in schemas for part in self._parts(schema)]

    def opposite(self, schema: Schema, depth: int = 0) -> Schema:
        """A near miss: it asks for what `schema` does, but for one thing."""
        if isinstance(schema, bool):
            return not schema
        schema = self._unwrapped(schema)
        misses = list(self._misses(schema, depth)) if depth < _DEEPEST else []
        if misses and ("type" not in schema or self.random.random() < 0.9):
            return self.random.choice(misses)
        return {"type": self.random.choice(_other_types(schema)), "not": schema}

    def list_shape(self, schemas: list[Schema]) -> ListShape:
        """What the schemas ask of a list.

        What `contains` asks of one item is asked of them all, which nearly always works.
        """
        parts = self.parts(schemas)
        items = [part[key] for part in parts for key in ("items", "contains") if key in part]
        contained = [part.get("minContains", 1) for part in parts if "contains" in part]
        least = max([0, *contained, *keyword(parts, "minItems")])
        return ListShape(items, least, min(keyword(parts, "maxItems"), default=float("inf")))

    def somewhere(self, schema: Schema, leaf: Schema, depth: int = 0) -> Schema:
        """Asks for `leaf`, a string, at one of the places where `schema` has room for text."""
        parts = self.parts([schema])
        types = allowed_types(parts)
        if "string" in types or depth == _DEEPEST:
            return leaf
        if "array" in types:
            item = self.somewhere({"allOf": keyword(parts, "items")}, leaf, depth + 1)
            return {"type": "array", "minItems": 1, "items": item}
        declared = [key for each in keyword(parts, "properties") for key in each]
        roomy = [key for key in declared if _has_room(self.parts(member_schemas(parts, key)))]
        key = self.random.choice(roomy or ["note"])
        inner = self.somewhere({"allOf": member_schemas(parts, key)}, leaf, depth + 1)
        return having(key, inner)

    def _parts(self, schema: Schema) -> Iterator[Part]:
        if isinstance(schema, bool):
            yield {} if schema else {"enum": []}
            return
        yield schema
        inner = list(schema.get("allOf", []))
        inner += [self.random.choice(schema[key]) for key in ("anyOf", "oneOf") if key in schema]
        if "$ref" in schema:
            inner.append(self._resolve(schema["$ref"]))
        if "if" in schema and self.random.random() < 0.5:
            inner += [schema["if"], schema.get("then", True)]
        elif "if" in schema:
            inner.append(schema.get("else", True))
        yield from self.parts(inner)

    def _misses(self, schema: Part, depth: int) -> Iterator[Schema]:
        def but(dropped: str, **added: Any) -> Part:
            return {**{key: value for key, value in schema.items() if key != dropped}, **added}

        for name, (other, offset) in _OPPOSITE_BOUNDS.items():
            if name in schema and (offset == 0 or schema[name] + offset >= 0):
                yield but(name, **{other: schema[name] + offset})
        for name in _OTHER_ASSERTIONS:
            if name in schema:
                yield but(name, **{"not": {name: schema[name]}})
        if "not" in schema:
            yield but("not", allOf=[schema["not"]])
        if "contains" in schema:
            yield but("contains", items=self.opposite(schema["contains"], depth + 1))
        if "items" in schema:
            yield but("items", contains=self.opposite(schema["items"], depth + 1))
        if schema.get("additionalProperties") is False:
            yield but("additionalProperties", required=[*schema.get("required", []), "unasked"])
        properties, required = schema.get("properties", {}), schema.get("required", [])
        if required:
            key = self.random.choice(required)
            kept = [name for name in required if name != key]
            yield {**schema, "required": kept, "properties": {**properties, key: False}}
        if properties:
            key = self.random.choice(list(properties))
            missed = {**properties, key: self.opposite(properties[key], depth + 1)}
            yield {**schema, "required": [*required, key], "properties": missed}

    def _unwrapped(self, schema: Part) -> Part:
        inner = self._resolve(schema["$ref"]) if "$ref" in schema else None
        return inner if isinstance(inner, dict) else schema

    def _resolve(self, reference: str) -> Schema:
        target: Any = self._documents
        for token in reference.split("/")[2:]:
            key = token.replace("~1", "/").replace("~0", "~")
            target = target[key] if isinstance(target, dict) else target[int(key)]
        return target


def keyword(parts: list[Part], name: str) -> list[Any]:
    return [part[name] for part in parts if name in part]


def allowed_types(parts: list[Part]) -> list[str]:
    named = [[names] if isinstance(names, str) else names for names in keyword(parts, "type")]
    return [
        name
        for name in TYPES
        if all(name in names or (name == "integer" and "number" in names) for names in named)
    ]


def member_schemas(parts: list[Part], key: str) -> list[Schema]:
    """All that the parts ask of an object's member."""
    schemas = []
    for part in parts:
        patterns = part.get("patternProperties", {})
        found = [each for source, each in patterns.items() if search(source, "", key) is not None]
        if key in part.get("properties", {}):
            found.append(part["properties"][key])
        if isinstance(whole := part.get("const"), dict):
            found.append({"const": whole[key]} if key in whole else False)
        schemas += found or keyword([part], "additionalProperties")
    return schemas


def item_schemas(parts: list[Part], index: int) -> list[Schema]:
    """All that the parts ask of the item at `index`."""
    prefixes = [(part.get("prefixItems", []), part.get("items", True)) for part in parts]
    return [prefix[index] if index < len(prefix) else rest for prefix, rest in prefixes]


def having(key: str, schema: Schema) -> Schema:
    """An object with such a member or, for the schema `false`, without the member."""
    required = [] if schema is False else [key]
    return {"type": "object", "required": required, "properties": {key: schema}}


def all_of(schemas: list[Schema]) -> Schema:
    if any(schema is False for schema in schemas):
        return False
    if len(schemas) == 1:
        return schemas[0]
    return {"allOf": schemas} if schemas else True


def matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


def _has_room(parts: list[Part]) -> bool:
    is_fixed = keyword(parts, "const") or keyword(parts, "enum")
    return not is_fixed and bool({"string", "object", "array"} & set(allowed_types(parts)))


def _other_types(schema: Part) -> list[str]:
    return [name for name in TYPES if name not in allowed_types([schema])] or list(TYPES)


def _rebased(part: Any, root: str) -> Any:
    if isinstance(part, list):
        return [_rebased(item, root) for item in part]
    if not isinstance(part, dict):
        return part
    rebased = {key: _rebased(member, root) for key, member in part.items()}
    if isinstance(reference := part.get("$ref"), str) and reference.startswith("#"):
        rebased["$ref"] = root + reference[1:]
    return rebased
