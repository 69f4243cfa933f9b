"""The schemas of an OpenAPI document, as the arguments of its tools."""

import json

import pytest
from support.openapi_documents import (
    NUMBER,
    TEXT,
    accepts,
    arguments,
    codes,
    only_tool,
    posting,
    ref,
    sent,
)


def child(parent, **properties):
    return {"allOf": [ref(parent), {"properties": properties, "required": list(properties)}]}


def parent(name="kind", **mapping):
    discriminator = {"propertyName": name, "mapping": mapping}
    return {"properties": {name: TEXT}, "required": [name], "discriminator": discriminator}


@pytest.mark.parametrize(
    "slip",
    [{"type": "int"}, {"required": True}, {"enum": "a"}, {"unevaluatedItems": False}, {"items": 1}],
)
def test_a_keyword_that_cannot_be_checked_is_left_to_the_service(freeze, slip):
    frozen = freeze(posting({"properties": {"a": {"minimum": 1, **slip}}}))
    assert codes(frozen) == ["unchecked-schema"]
    assert [accepts(frozen, {"a": value}) for value in (0, 1)] == [False, True]


def test_branches_that_only_an_unchecked_keyword_told_apart_may_overlap(freeze):
    branches = [{"type": "string", "pattern": r"\Aa"}, {"enum": ["b"]}, {"type": None}]
    frozen = freeze(posting({"oneOf": branches}))
    assert [accepts(frozen, {"body": value}) for value in ("b", None, 1)] == [True, True, False]


def test_a_closed_part_does_not_forbid_the_properties_of_another(freeze):
    closed = {"additionalProperties": False}
    cat = {"allOf": [ref("Pet")], "properties": {"lives": TEXT}, **closed}
    document = posting(
        {"properties": {"cat": cat, "pet": ref("Pet")}},
        Pet={"properties": {"kind": TEXT}, **closed},
    )
    frozen = freeze(document)
    assert [accepts(frozen, {name: CAT}) for name in ("cat", "pet")] == [True, False]


PETS = {"Cat": child("Pet", lives=TEXT), "Dog": child("Pet", breed=TEXT)}
CAT, DOG = {"kind": "Cat", "lives": "9"}, {"kind": "Dog", "breed": "pug"}
PLAIN_PETS = {
    "Cat": {"properties": {"kind": TEXT, "lives": TEXT}, "required": ["lives"]},
    "Dog": {"properties": {"kind": TEXT, "breed": TEXT}, "required": ["breed"]},
}
EITHER = [ref("Cat"), ref("Dog")]
BY_KIND = {"propertyName": "kind"}
MIXED_UP = [{"kind": "Cat", "breed": "pug"}, {"kind": "Pet"}, {"lives": "9"}]
FAMILIES = {
    "implicit names": ({**PETS, "Pet": parent()}, [CAT, DOG], MIXED_UP),
    "a mapping that omits a child": (
        {**PETS, "Pet": parent(cat="Cat", kitten="#/components/schemas/Cat")},
        [CAT | {"kind": "cat"}, CAT | {"kind": "kitten"}, DOG],
        [CAT, {"kind": "cat"}],
    ),
    "a parent that maps itself": (
        {**PETS, "Pet": parent(any="Pet")},
        [{"kind": "any"}, CAT],
        MIXED_UP,
    ),
    "closed parts": ({**PETS, "Pet": parent() | {"additionalProperties": False}}, [CAT], MIXED_UP),
    "an enum in another letter case": (
        {**PETS, "Pet": parent() | {"properties": {"kind": {"enum": ["cat", "dog"]}}}},
        [CAT | {"kind": "cat"}],
        [CAT, DOG | {"kind": "cat"}],
    ),
    "numbers": (
        {**PETS, "Pet": parent(**{"1": "Cat", "2": "Dog"}) | {"properties": {"kind": NUMBER}}},
        [CAT | {"kind": 1}],
        [CAT | {"kind": 2}],
    ),
    "a mapping to where the schemas were": (
        {**PETS, "Pet": parent(cat="#/definitions/Cat", dog="models/Dog.yaml")},
        [CAT | {"kind": "cat"}, DOG | {"kind": "dog"}],
        [CAT],
    ),
    "a discriminator inside the parent's allOf": (
        {**PETS, "Pet": {"allOf": [parent(cat="Cat", dog="Dog")]}},
        [CAT | {"kind": "cat"}],
        [CAT, DOG | {"kind": "cat"}],
    ),
    "grandchildren": (
        {**PETS, "Pet": parent(), "Puppy": child("Dog", weeks=TEXT)},
        [DOG, DOG | {"kind": "Puppy", "weeks": "3"}],
        [DOG | {"kind": "Puppy"}],
    ),
    "a second discriminator below the first": (
        {
            **PETS,
            "Pet": parent(),
            "Dog": PETS["Dog"]
            | {"discriminator": {"propertyName": "breed", "mapping": {"pug": "Pug"}}},
            "Pug": child("Dog", snores=TEXT),
        },
        [CAT, DOG | {"snores": "yes"}],
        [DOG, DOG | {"kind": "Pug", "snores": "yes"}],
    ),
    "oneOf": (
        {**PLAIN_PETS, "Pet": {"oneOf": EITHER, "discriminator": BY_KIND}},
        [CAT, DOG],
        MIXED_UP,
    ),
    "anyOf with a mapping that names more": (
        {
            **PLAIN_PETS,
            "Pet": {"anyOf": EITHER[:1], "discriminator": BY_KIND | {"mapping": {"dog": "Dog"}}},
        },
        [CAT, DOG | {"kind": "dog"}],
        [DOG],
    ),
    "branches that name their own value": (
        {
            "Cat": {"properties": {"kind": {"const": "cat"}}},
            "Dog": {"properties": {"kind": {"enum": ["dog"]}}},
            "Pet": {"oneOf": EITHER, "discriminator": BY_KIND},
        },
        [{"kind": "cat"}, {"kind": "dog"}],
        [CAT],
    ),
    "a parent that lists its children": (
        {**PETS, "Pet": parent() | {"oneOf": EITHER}},
        [CAT, DOG],
        MIXED_UP,
    ),
    "a child that holds its parent": (
        {**PETS, "Pet": parent(), "Pair": child("Pet", first={"allOf": [ref("Pet")]})},
        [{"kind": "Pair", "first": {"kind": "Pair", "first": CAT}}],
        [{"kind": "Pair", "first": {"kind": "Cat"}}],
    ),
}


@pytest.mark.parametrize("is_whole_body", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_discriminator_offers_and_sends_each_child(freeze, family, is_whole_body):
    schemas, valid, invalid = FAMILIES[family]
    body = ref("Pet") if is_whole_body else {"properties": {"pet": ref("Pet")}}
    frozen = freeze(posting(body, **schemas))
    [name] = arguments(frozen).keys() & {"pet", "body"} or [None]
    for pet in valid:
        [text] = sent(frozen, **({name: pet} if name else pet))["body"]
        assert json.loads(text) == (pet if is_whole_body else {"pet": pet})
        assert all(f'"{key}"' in only_tool(frozen)["declaration"] for key in pet)
    assert [pet for pet in invalid if accepts(frozen, {name: pet} if name else pet)] == []
    assert frozen.warnings == []


@pytest.mark.parametrize("branches", [EITHER, [ref("Pet"), *EITHER]])
def test_children_in_a_one_of_may_overlap_where_the_parent_has_the_discriminator(freeze, branches):
    schemas = {
        name: {"allOf": [ref("Pet"), {"properties": {own: TEXT}}]}
        for name, own in (("Cat", "lives"), ("Dog", "breed"))
    }
    frozen = freeze(posting({"oneOf": branches}, Pet=parent(), **schemas))
    assert [accepts(frozen, {"body": pet}) for pet in (CAT, DOG, {})] == [True, True, False]
    assert '["Dog"]' in only_tool(frozen)["declaration"]


def test_a_discriminator_is_required_even_where_it_has_a_default(freeze):
    cat = {"properties": {"kind": {"const": "cat", "default": "cat"}}}
    union = {"oneOf": [ref("Cat")], "discriminator": BY_KIND | {"mapping": {"cat": "Cat"}}}
    frozen = freeze(posting(union, Cat=cat))
    assert [accepts(frozen, {"body": pet}) for pet in ({"kind": "cat"}, {})] == [True, False]


def test_a_mapping_to_nothing_is_warned_of(freeze):
    frozen = freeze(posting(ref("Pet"), Pet=parent(bird="Bird"), **PETS))
    assert (codes(frozen), accepts(frozen, CAT)) == (["unchecked-schema"], True)


def test_a_type_that_is_used_many_times_is_declared_once(freeze):
    colour = {"enum": [f"colour {index}" for index in range(400)]}
    frozen = freeze(posting({"properties": {name: ref("C") for name in "abcdefgh"}}, C=colour))
    assert only_tool(frozen)["declaration"].count("colour 399") == 1
    assert [accepts(frozen, {"h": value}) for value in ("colour 1", "red")] == [True, False]


def test_a_schema_with_a_reference_is_inlined(freeze):
    document = posting({"properties": {"pet": ref("Pet")}}, Pet={"properties": {"name": TEXT}})
    assert arguments(freeze(document)) == {"pet": {"properties": {"name": TEXT}}}


def test_a_read_only_property_is_neither_offered_nor_required_at_any_depth(freeze):
    pet = {"allOf": [{"properties": {"id": ref("Id"), "name": TEXT}}, {"required": ["id", "name"]}]}
    document = posting({"properties": {"pet": pet, "id": ref("Id")}}, Id={"readOnly": True})
    assert arguments(freeze(document)) == {
        "pet": {"allOf": [{"properties": {"name": TEXT}}, {"required": ["name"]}]}
    }


@pytest.mark.parametrize("rule", [{"additionalProperties": TEXT}, {"minProperties": 1}])
def test_a_body_with_more_rules_than_its_properties_stays_whole(freeze, rule):
    schema = {"properties": {"a": TEXT}, **rule}
    assert arguments(freeze(posting(schema))) == {"body": schema}


def test_a_pattern_of_another_dialect_is_left_to_the_service(freeze):
    frozen = freeze(posting({"type": "string", "pattern": r"\A\w+\z"}))
    assert arguments(frozen) == {"body": TEXT}
    assert [each.code for each in frozen.warnings] == ["unchecked-pattern"]
