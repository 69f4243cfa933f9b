"""Turns the arguments that a model wrote into those of the tool, and words errors in its terms."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...spec import Tool
from ...values.json import Json, sorted_keys
from ...values.regex import matching
from ...values.schema import SchemaError, resolve, validating
from ...values.work import Work, collecting

# Where a schema has alternatives, they may disagree on whether a null stands for nothing.
_SURE, _SOMETIMES_REQUIRED, _SOMETIMES_ALLOWED = range(3)


class _Null(NamedTuple):
    """A property that is null though a schema refuses that, and the doubt that it means nothing."""

    holder: dict[str, Json]
    key: str
    doubt: int


def as_meant(tool: Tool, arguments: Json) -> Work[None]:
    """Gives each alias its real key, and removes each null that stands for an absent property.

    Valid arguments lose nothing. A doubtful null goes only if the arguments are then valid, and one
    that an alternative allows only if they are not valid with it.
    """
    schema = tool["input_schema"]
    nulls: list[_Null] = []
    yield from _visit(tool, [schema], arguments, nulls)
    for doubt in (_SURE, _SOMETIMES_REQUIRED, _SOMETIMES_ALLOWED):
        batch = [null for null in nulls if null.doubt == doubt]
        if batch and not (yield from validating(schema, arguments)):
            return
        for null in batch:
            del null.holder[null.key]
    doubtful = [null for null in nulls if null.doubt != _SURE]
    if doubtful and (yield from validating(schema, arguments)):
        for null in doubtful:
            null.holder[null.key] = None
        return
    for null in doubtful:
        if null.doubt == _SOMETIMES_ALLOWED:
            null.holder[null.key] = None
            if (yield from validating(schema, arguments)):
                del null.holder[null.key]


def under_aliases(tool: Tool, errors: list[SchemaError]) -> list[SchemaError]:
    """The errors with the keys that the model was shown."""
    aliases = {key: alias for alias, key in tool.get("aliases", {}).items()}
    if not aliases:
        return errors
    steps = {key.replace("~", "~0").replace("/", "~1"): alias for key, alias in aliases.items()}
    renamed = []
    for error in errors:
        path = "".join(f"/{steps.get(step, step)}" for step in error["path"].split("/")[1:])
        # Only these have a key for their detail. The empty text is a key too.
        is_missing = error["keyword"] in ("required", "dependentRequired")
        detail = aliases.get(error["detail"], error["detail"]) if is_missing else error["detail"]
        shown: SchemaError = {**error, "path": path, "detail": detail}
        renamed.append(shown)
    return renamed


def _visit(tool: Tool, schemas: list[Any], value: Json, nulls: list[_Null]) -> Work[None]:
    yield
    if not schemas or not isinstance(value, list | dict):
        return
    applying = _in_place(tool["input_schema"], schemas)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _visit(tool, [_item_schema(each, index) for each in applying], item, nulls)
        return
    required = {key for each in applying for key in each.get("required", ())}
    for alias, key in tool.get("aliases", {}).items():
        if alias in value and key not in value and (key in required or _declared(applying, key)):
            value[key] = value.pop(alias)
    for key in sorted_keys(value):
        member, declared = value[key], _declared(applying, key)
        if member is not None:
            others = yield from _undeclared(applying, key)
            yield from _visit(tool, declared + others, member, nulls)
            continue
        takes = yield from collecting(_takes_null(tool["input_schema"], each) for each in declared)
        if not all(takes):
            doubt = _SOMETIMES_REQUIRED if key in required else _SURE
            nulls.append(_Null(value, key, _SOMETIMES_ALLOWED if any(takes) else doubt))


def _in_place(root: Json, schemas: list[Any]) -> list[dict[str, Any]]:
    """The schemas, with all those inside them that may apply to the same value."""
    found: dict[int, dict[str, Any]] = {}
    pending = list(schemas)
    while pending:
        schema = pending.pop()
        if not isinstance(schema, dict) or id(schema) in found:
            continue
        found[id(schema)] = schema
        pending += [*_all_of(root, schema), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
        pending += [schema.get("then"), schema.get("else")]
        pending += schema.get("dependentSchemas", {}).values()
    return list(found.values())


def _all_of(root: Json, schema: dict[str, Any]) -> list[Any]:
    referred = [resolve(root, schema["$ref"])] if "$ref" in schema else []
    return [*schema.get("allOf", ()), *referred]


def _item_schema(schema: dict[str, Any], index: int) -> Any:
    prefix = schema.get("prefixItems", ())
    return prefix[index] if index < len(prefix) else schema.get("items")


def _declared(schemas: list[dict[str, Any]], key: str) -> list[Any]:
    return [each["properties"][key] for each in schemas if key in each.get("properties", ())]


def _undeclared(schemas: list[dict[str, Any]], key: str) -> Work[list[Any]]:
    """What applies to a property by a pattern, or because nothing else does."""
    found = []
    for schema in schemas:
        is_covered = key in schema.get("properties", ())
        for pattern, inner in schema.get("patternProperties", {}).items():
            if (yield from matching(pattern, "", key)):
                is_covered = True
                found.append(inner)
        if not is_covered and "additionalProperties" in schema:
            found.append(schema["additionalProperties"])
    return found


def _takes_null(root: Json, schema: Any) -> Work[bool]:
    if isinstance(schema, bool):
        return schema
    own = {keyword: schema[keyword] for keyword in ("type", "enum", "const") if keyword in schema}
    if (yield from validating(own, None)):
        return False
    if "not" in schema and (yield from _takes_null(root, schema["not"])):
        return False
    choices = [[each] for each in _all_of(root, schema)]
    choices += [schema.get("anyOf", [True]), schema.get("oneOf", [True])]
    for options in choices:
        if not any((yield from collecting(_takes_null(root, each) for each in options))):
            return False
    return True
