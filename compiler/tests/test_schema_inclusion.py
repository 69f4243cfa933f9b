"""Whether one schema's values are all another's, checked against the engine's validator."""

import random

import pytest

from twincast.release.diff.inclusion import gaps
from twincast_runtime.values.schema import schema_errors

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def closed(**properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


def tagged(tag):
    return closed(kind={"const": tag}) | {"required": ["kind"]}


def tree(leaf):
    return closed(value=leaf, children={"type": "array", "items": {"$ref": "#"}})


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ({"type": "integer"}, NUMBER),
        (TEXT, {"type": ["string", "null"]}),
        ({"type": ["string", "null"]}, {"anyOf": [{"type": ["string", "null", "array"]}, NUMBER]}),
        ({"enum": ["a", "b"]}, TEXT | {"pattern": "^[a-c]$"}),
        (NUMBER | {"exclusiveMinimum": 0}, NUMBER | {"minimum": 0}),
        ({"multipleOf": 0.1}, {"multipleOf": 0.01}),
        (closed(id=TEXT), closed(id=TEXT, note=TEXT)),
        (closed(id=TEXT), {"type": "object"}),
        ({"properties": {"id": TEXT, "note": TEXT}}, {"properties": {"id": TEXT}}),
        ({"anyOf": [TEXT, NUMBER]}, {"anyOf": [NUMBER, {"type": "null"}, TEXT]}),
        ({"oneOf": [tagged("a"), tagged("b")]}, {"oneOf": [tagged(tag) for tag in "abc"]}),
        ({"prefixItems": [TEXT], "items": False}, {"items": TEXT}),
        (tree({"type": "integer"}), tree(NUMBER)),
        ({"not": TEXT, "maximum": 1}, {"not": TEXT | {"title": "Text"}}),
    ],
)
def test_a_wider_schema_includes_a_narrower_one_and_not_the_reverse(narrow, wide):
    assert gaps(narrow, wide, "value") == []
    assert gaps(wide, narrow, "value") != []


def test_a_schema_that_the_compiler_would_refuse_includes_nothing():
    assert gaps(TEXT, {"$ref": "#"}, "value") != []
    assert gaps({"minLength": "3"}, {"minLength": 2}, "value") != []


SCALARS = [None, True, 0, 1, 1.5, 2, "", "a", "ab"]
VALUES = [
    *SCALARS,
    *([], {}, [0, 0], [1, "a"], ["a", 1], {"a": 1, "b": "a"}, {"a": {"a": 1}}, [[1]]),
    *([each] for each in SCALARS),
    *({key: each} for key in ("a", "b", "c") for each in SCALARS),
]


def random_keyword(chance, depth):
    def inner():
        return random_schema(chance, depth - 1)

    bounds = "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems"
    kinds = ["null", "integer", "number", "string", "array", "object"]
    flat = [
        lambda: {"type": chance.sample(kinds, chance.randint(1, 2))},
        lambda: {"enum": chance.sample(VALUES, 2)},
        lambda: {chance.choice(bounds.split()): chance.randint(0, 2)},
        lambda: {"required": [chance.choice("ab")]},
        lambda: {"multipleOf": chance.choice([0.5, 1, 2])},
    ]
    nested = [
        lambda: {chance.choice(["items", "additionalProperties", "not", "contains"]): inner()},
        lambda: {chance.choice(["anyOf", "oneOf", "allOf", "prefixItems"]): [inner(), inner()]},
        lambda: {
            chance.choice(["properties", "patternProperties"]): {chance.choice("ab"): inner()}
        },
        lambda: {chance.choice(["if", "then", "else"]): inner()},
        lambda: {"properties": {"a": {"$ref": "#"}}},
    ]
    return chance.choice(flat + nested if depth else flat)()


def random_schema(chance, depth):
    if depth < 2 and chance.random() < 0.15:
        return chance.random() < 0.5
    return random_keyword(chance, depth) | random_keyword(chance, depth)


def test_no_value_contradicts_a_proven_inclusion():
    chance = random.Random(0)
    proven = 0
    for _ in range(250):
        shared = random_schema(chance, 2)
        given, wanted = (shared | random_keyword(chance, 2) for _ in range(2))
        if not gaps(given, wanted, "value"):
            proven += 1
            accepted = [value for value in VALUES if not schema_errors(given, value)]
            refused = [value for value in accepted if schema_errors(wanted, value)]
            assert refused == [], (given, wanted)
    assert proven > 50
