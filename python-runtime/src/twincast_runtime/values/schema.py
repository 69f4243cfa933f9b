"""Validation against a JSON Schema that the compiler has lowered and found well formed.

Errors come in the order of the checks below, with items by index and properties by sorted key. The
checks do not recurse: each yields a subschema to visit, and is sent its errors. So a deep value
cannot exhaust the call stack of one engine before the other's.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from .json import Json, JsonObject, canonical, equal, sorted_keys
from .large_json import writing
from .regex import matching
from .text import length
from .work import Work, collecting, finish


class SchemaError(TypedDict):
    """One way in which a value misses its schema. `path` is a JSON Pointer."""

    path: str
    keyword: str
    detail: str
    expected: Json


_Errors: TypeAlias = list[SchemaError]
# A schema, a value, and the value's path.
_Visit: TypeAlias = tuple[Any, Json, str]
_Check: TypeAlias = Generator[_Visit, _Errors, _Errors]
# The errors of each reference at each path. Without them, branching recursion is exponential.
_Followed: TypeAlias = dict[tuple[str, str], _Errors]


def schema_errors(schema: Json, value: Json) -> list[SchemaError]:
    return finish(validating(schema, value))


def validating(schema: Json, value: Json) -> Work[list[SchemaError]]:
    followed: _Followed = {}
    stack = [(yield from _opening((schema, value, ""), schema, followed))]
    errors: _Errors | None = None
    while stack:
        try:
            visit = next(stack[-1]) if errors is None else stack[-1].send(errors)
        except StopIteration as finished:
            stack.pop()
            errors = finished.value
        else:
            stack.append((yield from _opening(visit, schema, followed)))
            errors = None
    distinct = {}
    for error in errors or ():
        distinct[(yield from writing(error))] = error
    return list(distinct.values())


def _opening(visit: _Visit, root: Json, followed: _Followed) -> Work[_Check]:
    """Tests the keywords that take long on a large value, and gives the check of the others."""
    schema, value, _ = visit
    keywords = {} if isinstance(schema, bool) else schema
    broken = []
    yield
    if isinstance(value, str) and "pattern" in keywords:
        broken = [] if (yield from matching(keywords["pattern"], "", value)) else ["pattern"]
    if isinstance(value, list | tuple) and keywords.get("uniqueItems"):
        written = yield from collecting(map(writing, value))
        broken = [] if len(set(written)) == len(value) else ["uniqueItems"]
    return _check(visit, broken, root, followed)


def _check(visit: _Visit, broken: list[str], root: Json, followed: _Followed) -> _Check:
    schema, value, path = visit
    if isinstance(schema, bool):
        return (
            [] if schema else [SchemaError(path=path, keyword="false", detail="", expected=False)]
        )
    errors = [_error(schema, each, path) for each in (*_broken_keywords(schema, value), *broken)]
    if isinstance(value, list | tuple):
        errors += yield from _check_items(schema, value, path)
        errors += yield from _check_contains(schema, value, path)
    elif isinstance(value, Mapping):
        errors += _missing_properties(schema, value, path)
        errors += yield from _check_properties(schema, value, path)
    errors += yield from _check_combinations(schema, value, path)
    if "$ref" in schema:
        key = (schema["$ref"], path)
        if key not in followed:
            found = yield (resolve(root, schema["$ref"]), value, path)
            # Two routes to one reference bring the same errors, which would double at each level.
            followed[key] = list({id(error): error for error in found}.values())
        errors += followed[key]
    return errors


def _broken_keywords(schema: JsonObject, value: Json) -> Iterator[str]:
    """The keywords without a subschema that the value breaks."""
    if "type" in schema and not _has_type(value, schema["type"]):
        yield "type"
    if "enum" in schema and not any(equal(value, option) for option in schema["enum"]):
        yield "enum"
    if "const" in schema and not equal(value, schema["const"]):
        yield "const"
    if isinstance(value, str):
        yield from _broken_bounds(schema, length(value), "minLength", "maxLength")
    elif isinstance(value, list | tuple):
        yield from _broken_bounds(schema, len(value), "minItems", "maxItems")
    elif isinstance(value, Mapping):
        yield from _broken_bounds(schema, len(value), "minProperties", "maxProperties")
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield from _broken_bounds(schema, value, "minimum", "maximum")
        if "exclusiveMinimum" in schema and value <= schema["exclusiveMinimum"]:
            yield "exclusiveMinimum"
        if "exclusiveMaximum" in schema and value >= schema["exclusiveMaximum"]:
            yield "exclusiveMaximum"
        if "multipleOf" in schema and not _is_multiple(value, schema["multipleOf"]):
            yield "multipleOf"


def _broken_bounds(schema: JsonObject, amount: float, least: str, most: str) -> Iterator[str]:
    if least in schema and amount < schema[least]:
        yield least
    if most in schema and amount > schema[most]:
        yield most


def _check_items(schema: JsonObject, items: Sequence[Json], path: str) -> _Check:
    errors: _Errors = []
    prefix = schema.get("prefixItems", ())
    for index, item in enumerate(items):
        subschema = prefix[index] if index < len(prefix) else schema.get("items")
        if subschema is None:
            break
        errors += yield (subschema, item, f"{path}/{index}")
    return errors


def _check_contains(schema: JsonObject, items: Sequence[Json], path: str) -> _Check:
    if "contains" not in schema:
        return []
    matches = 0
    for index, item in enumerate(items):
        if not (yield (schema["contains"], item, f"{path}/{index}")):
            matches += 1
    if matches == 0 and "minContains" not in schema:
        return [_error(schema, "contains", path)]
    broken = _broken_bounds(schema, matches, "minContains", "maxContains")
    return [_error(schema, keyword, path) for keyword in broken]


def _missing_properties(schema: JsonObject, members: JsonObject, path: str) -> _Errors:
    errors = []
    for name in schema.get("required", ()):
        if name not in members:
            errors.append(_error(schema, "required", path, name))
    dependents = schema.get("dependentRequired", {})
    for key in sorted_keys(dependents):
        for name in dependents[key]:
            if key in members and name not in members:
                errors.append(_error(schema, "dependentRequired", path, name))
    return errors


def _check_properties(schema: JsonObject, members: JsonObject, path: str) -> _Check:
    errors: _Errors = []
    for key in sorted_keys(members):
        inner = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        # No value has a path that ends in "~", so a name is never taken for its value.
        if "propertyNames" in schema and (yield (schema["propertyNames"], key, f"{inner}~")):
            errors.append(_error(schema, "propertyNames", path, key))
        subschemas = yield from _declared_schemas(schema, key)
        if not subschemas and "additionalProperties" in schema:
            if schema["additionalProperties"] is False:
                errors.append(_error(schema, "additionalProperties", path, key))
            else:
                subschemas.append(schema["additionalProperties"])
        for subschema in subschemas:
            errors += yield (subschema, members[key], inner)
        if key in schema.get("dependentSchemas", ()):
            errors += yield (schema["dependentSchemas"][key], members, path)
    return errors


def _declared_schemas(schema: JsonObject, key: str) -> Generator[_Visit, _Errors, list[Json]]:
    subschemas = []
    if key in schema.get("properties", ()):
        subschemas.append(schema["properties"][key])
    patterns = schema.get("patternProperties", {})
    for pattern in sorted_keys(patterns):
        if not (yield ({"pattern": pattern}, key, "")):
            subschemas.append(patterns[pattern])
    return subschemas


def _check_combinations(schema: JsonObject, value: Json, path: str) -> _Check:
    errors: _Errors = []
    for subschema in schema.get("allOf", ()):
        errors += yield (subschema, value, path)
    for keyword in ("anyOf", "oneOf"):
        if keyword not in schema:
            continue
        matches = 0
        for subschema in schema[keyword]:
            if not (yield (subschema, value, path)):
                matches += 1
        if matches == 0 or (keyword == "oneOf" and matches > 1):
            errors.append(_error(schema, keyword, path))
    if "not" in schema and not (yield (schema["not"], value, path)):
        errors.append(_error(schema, "not", path))
    if "if" in schema:
        consequence = "else" if (yield (schema["if"], value, path)) else "then"
        errors += yield (schema.get(consequence, True), value, path)
    return errors


def _has_type(value: Json, expected: str | list[str]) -> bool:
    names = [expected] if isinstance(expected, str) else expected
    actual = type_name(value)
    return actual in names or (actual == "integer" and "number" in names)


def type_name(value: Json) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, str):
        return "string"
    if isinstance(value, int | float):
        return "integer" if value % 1 == 0 else "number"
    return "object" if isinstance(value, Mapping) else "array"


def _is_multiple(number: float, divisor: float) -> bool:
    """Divide the decimals as they are written, so that 19.99 is a multiple of 0.01."""
    digits, exponent = _decimal(number)
    divisor_digits, divisor_exponent = _decimal(divisor)
    shared = min(exponent, divisor_exponent)
    scaled: int = digits * 10 ** (exponent - shared)
    scaled_divisor: int = divisor_digits * 10 ** (divisor_exponent - shared)
    return scaled % scaled_divisor == 0


def _decimal(number: float) -> tuple[int, int]:
    mantissa, _, power = canonical(number).partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction), int(power or "0") - len(fraction)


def resolve(root: Json, reference: str) -> Any:
    target: Any = root
    for token in reference.split("/")[1:]:
        key = token.replace("~1", "/").replace("~0", "~")
        target = target[key] if isinstance(target, Mapping) else target[int(key)]
    return target


def _error(schema: JsonObject, keyword: str, path: str, detail: str = "") -> SchemaError:
    return SchemaError(path=path, keyword=keyword, detail=detail, expected=schema[keyword])
