"""Evaluates conditions. The compiler has made each test false for a value of another type."""

from __future__ import annotations

from ..spec import Condition
from .schema import validating
from .template import ABSENT, Scope, evaluating
from .work import Work


def holds(condition: Condition, scope: Scope) -> Work[bool]:
    if condition["kind"] == "test":
        value = yield from evaluating(condition["at"], scope)
        return value is not ABSENT and not (yield from validating(condition["schema"], value))
    # `all` is settled by the first part that fails, and the others by the first that holds.
    settling = condition["kind"] != "all"
    for part in condition["parts"]:
        if (yield from holds(part, scope)) == settling:
            return condition["kind"] == "any"
    return condition["kind"] != "any"
