"""Evaluates conditions. The compiler has made each test false for a value of another type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from ..spec import Condition, PathTemplate, Test
from .json import Json, JsonError
from .schema import validating
from .template import ABSENT, Absent, Scope, evaluating
from .work import Work


def holds(condition: Condition, scope: Scope) -> Work[bool]:
    if condition["kind"] == "test":
        return (yield from _passes(condition, scope))
    # `all` is settled by the first part that fails, and the others by the first that holds.
    settling = condition["kind"] != "all"
    for part in condition["parts"]:
        if (yield from holds(part, scope)) == settling:
            return condition["kind"] == "any"
    return condition["kind"] != "any"


def placed(whole: Any, place: Sequence[str | int], value: Json) -> Json:
    """A copy of `whole` that has `value` at `place`."""
    if not place:
        return value
    copy = whole.copy()
    copy[place[0]] = placed(whole[place[0]], place[1:], value)
    return cast(Json, copy)


def _passes(test: Test, scope: Scope) -> Work[bool]:
    schema = test["schema"]
    for operand in test.get("operands", ()):
        other = yield from _matching_value(operand["value"], operand["shape"], scope)
        if other is ABSENT:
            return False
        schema = placed(schema, operand["place"], other)
    return (yield from _matching_value(test["at"], schema, scope)) is not ABSENT


def _matching_value(path: PathTemplate, schema: Json, scope: Scope) -> Work[Json | Absent]:
    """The path's value, if it has one that matches. Text that `parse` cannot read has none."""
    try:
        value = yield from evaluating(path, scope)
    except JsonError:
        return ABSENT
    return ABSENT if value is ABSENT or (yield from validating(schema, value)) else value
