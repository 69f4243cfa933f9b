"""The static type that each kind of schema gets, in both languages."""

import pytest

from twincast.emit import python_types, typescript_types
from twincast.emit.shapes import shape_of

STRING = {"type": "string"}


@pytest.mark.parametrize(
    ("schema", "python", "typescript"),
    [
        (True, "typing.Any", "unknown"),
        (False, "typing.Never", "never"),
        ({"minLength": 1}, "typing.Any", "unknown"),
        ({"type": ["string", "null"]}, "str | None", "string | null"),
        ({"type": "integer"}, "int", "number | bigint"),
        ({"type": "integer", "minimum": 0, "maximum": 9}, "int", "number"),
        ({"const": 2**60}, "int", "number | bigint"),
        ({"enum": [1, True]}, "typing.Literal[1] | typing.Literal[True]", "1 | true"),
        ({"enum": ["a", {"b": 1}]}, "typing.Any", "unknown"),
        ({"anyOf": [STRING, {"type": "number"}, STRING]}, "str | float", "string | number"),
        ({"allOf": [{"minLength": 1}, STRING]}, "str", "string"),
        ({"type": "array"}, "list[typing.Any]", "Array<unknown>"),
        (
            {"type": "array", "prefixItems": [{"type": "boolean"}], "items": STRING},
            "list[bool | str]",
            "Array<boolean | string>",
        ),
        (
            {"type": "object", "patternProperties": {"^x": STRING}, "additionalProperties": False},
            "dict[str, str]",
            "Record<string, string>",
        ),
    ],
)
def test_a_schema_becomes_the_nearest_type(schema, python, typescript):
    shape = shape_of(schema)
    assert python_types.declare({"Input": shape}) == [f"Input: typing.TypeAlias = {python}"]
    assert typescript_types.spell(shape) == typescript
