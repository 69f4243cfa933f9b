"""Converts the comparisons of a branch or a loop into a condition."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...freeze.regex.escaping import as_pattern
from ..base.conversion import JsonObject
from ..base.fields import Fields
from .items import item_test
from .snippets import COMPARISONS, NUMERIC, python_entry
from .step import Step
from .texts import split, write
from .values import Value, empty_of, typed

_OPPOSITES = {
    "not contains": "contains",
    "not in": "in",
    "not empty": "empty",
    "not null": "null",
    "exists": "null",
}
_SYNONYMS = {
    "not exists": "null",
    "is null": "null",
    "is empty": "empty",
    "is not empty": "not empty",
    "is not null": "not null",
}
_SYNONYMS |= {"!=": "≠", ">=": "≥", "<=": "≤", "==": "="}
_BOUNDS = {">": "exclusiveMinimum", "<": "exclusiveMaximum", "≥": "minimum", "≤": "maximum"}
_PATTERNS = {"contains": "{}", "start with": "^{}", "end with": "{}$"}
_MISSING = (
    "A comparison is false for a variable that is missing or of another type, and its negation is "
    "true. Dify failed the run."
)


def convert_conditions(step: Step, holder: Fields, key: str) -> JsonObject:
    """The comparisons under `key`, joined by the holder's `logical_operator`."""
    parts = [_comparison(step, each) for each in holder.children(key)]
    step.note("changed", _MISSING)
    if holder.text("logical_operator") == "or":
        return any_of(parts) if parts else _never(step)
    if len(parts) > 1:
        return {"all": parts}
    return parts[0] if parts else {"not": _never(step)}


def any_of(parts: list[JsonObject]) -> JsonObject:
    return {"any": parts} if len(parts) > 1 else parts[0]


def _comparison(step: Step, test: Fields) -> JsonObject:
    operator = test.text("comparison_operator")
    operator = _SYNONYMS.get(operator, operator)
    value = step.value(test.raw("variable_selector"))
    test.skip("id", "varType", "numberVarType", "value_type")
    files = test.child("sub_variable_condition")
    if value.type == "array[file]" and operator in ("contains", "not contains", "all of"):
        return _files_test(step, value, files)
    test.skip("sub_variable_condition")
    condition = _affirmed(step, value, _OPPOSITES.get(operator, operator), test.raw("value"))
    return {"not": condition} if operator in _OPPOSITES else condition


def _affirmed(step: Step, value: Value, operator: str, other: Any) -> JsonObject:
    listed = other if isinstance(other, list) else [other]
    if operator == "null" or (operator == "empty" and value.type == "file"):
        return {"at": replace(value, optional=True).expression(), "const": None}
    if operator == "empty":
        empty = empty_of(value.type)
        if empty is None:
            return {"at": value.expression(""), "enum": ["", 0, False, [], {}, None]}
        return {"at": value.expression(empty), "const": empty}
    if operator in ("in", "all of") and not listed:
        return _never(step)
    if operator == "in":
        return {"at": value.expression(), "enum": step.literal(listed)}
    if operator == "all of":
        return {"all": [_against(step, value, "contains", each) for each in listed]}
    if operator not in COMPARISONS:
        raise step.unknown("comparison", operator)
    return _against(step, value, operator, other)


def _against(step: Step, value: Value, operator: str, other: Any) -> JsonObject:
    """A comparison with a constant, or with a text that may hold variables."""
    at, wanted = value.expression(), _operand_type(value, operator, other)
    pieces = split(step, other) if isinstance(other, str) else []
    variables = [piece for piece in pieces if isinstance(piece, Value)]
    if any(each.secret for each in [value, *variables]):
        # Nothing equals a secret that is not there.
        return {"not": _never(step)} if operator in ("is not", "≠") else _never(step)
    operand = _operand(step, pieces, wanted) if variables else step.literal(typed(other, wanted))
    if wanted == "number" and operand == 0 and "0" not in str(other):
        step.note("todo", "A number is compared with what is no number, and so with 0.")
    if operator in ("is", "="):
        return {"at": at, "const": operand}
    if operator in ("is not", "≠"):
        return {"at": at, "type": wanted, "not": {"const": operand}}
    if operator in _BOUNDS:
        return {"at": at, _BOUNDS[operator]: operand}
    has_item = {"at": at, "contains": {"const": operand}}
    if value.type.startswith("array"):
        return has_item
    if variables:
        test = COMPARISONS[operator].format("value", "other")
        arguments = {"value": value.placeholder(), "other": operand}
        return _in_python(step, arguments, f"bool(value) and {test}")
    has_text = {"at": at, **_text_keywords(step, operator, other)}
    may_be_list = value.type == "any" and operator == "contains"
    return {"any": [has_text, has_item]} if may_be_list else has_text


def _operand_type(value: Value, operator: str, other: Any) -> str:
    if "boolean" in value.type or (value.type == "any" and isinstance(other, bool)):
        return "boolean"
    return "number" if operator in NUMERIC else "string"


def _text_keywords(step: Step, operator: str, other: Any) -> JsonObject:
    """In Dify an empty text contains nothing, not even an empty text."""
    literal = as_pattern(step.draft.without_keys(str(typed(other, "string")), step.node.title))
    return {"pattern": _PATTERNS[operator].format(literal)} if literal else {"minLength": 1}


def _operand(step: Step, pieces: list[str | Value], wanted: str) -> str:
    """One placeholder, since a condition fills in no other."""
    value = pieces[0]
    if len(pieces) > 1 or isinstance(value, str) or value.type != wanted:
        value = Value(step.add({"value": write(step, pieces)}, "operand"))
        return replace(value, filters="" if wanted == "string" else " | parse").placeholder()
    return value.placeholder("" if wanted == "string" else None)


def _files_test(step: Step, files: Value, tests: Fields) -> JsonObject:
    """Dify asks of each test apart whether some file meets it, or for a negation, every file."""
    arguments = {"files": files.placeholder([])}
    parts = []
    for test in tests.children("conditions"):
        quantifier = "all" if "not" in test.text("comparison_operator") else "any"
        parts.append(f"{quantifier}({item_test(step, test, 'file', arguments)} for item in files)")
    word = " or " if tests.text("logical_operator") == "or" else " and "
    tests.skip("case_id")
    return _in_python(step, arguments, word.join(parts) or "bool(files)")


def _in_python(step: Step, arguments: JsonObject, test: str) -> JsonObject:
    return {"at": step.add(python_entry(arguments, [f"return {test}"]), "test"), "const": True}


def _never(step: Step) -> JsonObject:
    return {"at": step.draft.nothing().path, "const": True}
