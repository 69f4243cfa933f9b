"""Random JSON Schemas, and conditions made of them."""

_LEAVES = (
    {"type": "string"},
    {"type": "string", "minLength": 2, "maxLength": 12},
    {"type": "string", "pattern": r"^\p{L}+-\d{1,4}$"},
    {"type": "integer", "minimum": 0, "exclusiveMaximum": 2**53 + 1},
    {"type": "number", "multipleOf": 0.1},
    {"type": ["number", "null"], "exclusiveMinimum": 1e-7, "maximum": 100},
    {"type": "boolean"},
    {"enum": [1, "1", None, [1.5], {"a": True}]},
)
_NAMES = ("id", "note", "10", "2", "이름", "__proto__", "constructor", "a/b~c")
_TESTS = {
    "string": ({"pattern": "[가-힣]"}, {"minLength": 12}, {"maxLength": 2}, {"const": "order"}),
    "number": ({"minimum": 100}, {"exclusiveMaximum": 100}, {"multipleOf": 2}, {"enum": [1, 7]}),
    "boolean": ({"const": True},),
    "array": ({"minItems": 2}, {"contains": {"type": "object"}}, {"uniqueItems": True}),
    "file": ({"properties": {"media_type": {"pattern": "^image/"}}},),
    "files": ({"minItems": 2}, {"uniqueItems": True}),
}
_COMPARING = {
    "string": ("const", "minLength", "maxLength"),
    "number": ("const", "minimum", "exclusiveMaximum", "multipleOf"),
    "boolean": ("const",),
    "array": ("const", "minItems", "maxItems"),
    "file": ("const",),
    "files": ("const", "minItems"),
}


def schema(dice, depth=2):
    match dice.randrange(7) if depth else None:
        case 0:
            bounds = dice.some(0.3, minItems=1, maxItems=2, uniqueItems=True)
            return {"type": "array", "items": schema(dice, depth - 1), **bounds}
        case 1:
            return arguments(dice, depth - 1)
        case 2:
            return {dice.choice(("anyOf", "oneOf")): dice.sample(_LEAVES, 2)}
    return dice.choice(_LEAVES)


def arguments(dice, depth=1):
    properties = {name: schema(dice, depth) for name in dice.several(_NAMES, 1, 3)}
    rules = dice.some(0.3, additionalProperties=False, maxProperties=3)
    required = dice.several(properties, 0, 2)
    return {"type": "object", "properties": properties, "required": required, **rules}


def condition(dice, types, depth=1):
    """`types` has the type that each path usually leads to."""
    if depth and dice.chance(0.3):
        parts = [condition(dice, types, depth - 1) for _ in range(2)]
        return dice.choice(({"all": parts}, {"any": parts}, {"not": parts[0]}))
    path = dice.choice(list(types))
    if dice.chance(0.3):
        return _comparison(dice, path, types)
    return {"at": path, **dice.choice(({}, *_TESTS[types[path]]))}


def _comparison(dice, path, types):
    """After `parse` the compiler knows no type, so an operand may have the wrong one."""
    named = dice.choice(list(types))
    other, size = f"{{{{ {named} | json | parse }}}}", f"{{{{ {named} | json | length }}}}"
    keyword = dice.choice(_COMPARING[types[path]])
    tests = (
        {"at": path, keyword: dice.choice((other, other, size))},
        {"at": path, "not": {"enum": [7, other]}},
        {"at": path, "enum": other},
        {"at": path, "contains": {"const": other}},
        {"at": f"{path} | default('') | json | length", "minimum": size},
    )
    return dice.choice((tests[0], dice.choice(tests)))
