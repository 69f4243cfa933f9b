"""The rules for `history` and `state`. To lose what conversations have stored is a major change."""

from collections.abc import Iterator
from typing import Any

from twincast_runtime.values.json import equal

from ..versions import Bump
from .inclusion import assertions, gaps
from .walk import Comparison, Note, by_name, whole, without


def history(comparison: Comparison, old: Any, new: Any) -> Iterator[Note]:
    """Stored turns are never removed, so a later version can recall them again."""
    if old is None:
        yield comparison.note("minor", f"`history` was added, with `turns: {new}`")
    elif new is None:
        yield comparison.note("minor", "`history` was removed, so no earlier turn is shown")
    else:
        yield from whole("`history.turns`")(comparison, old, new)


def state(comparison: Comparison, old: Any, new: Any) -> Iterator[Note]:
    before, after = by_name(old or ()), by_name(new or ())
    for name in before | after:
        here, was, now = comparison.at(name), before.get(name), after.get(name)
        if was is None:
            yield here.note("minor", f"the state member `{name}` was added")
        elif now is not None:
            yield from _member(here.within("state member", name), was, now)
        elif _is_stored(comparison):
            lost = "and conversations lose the value that they have stored"
            yield here.note("major", f"the state member `{name}` was removed, {lost}")
        else:
            yield here.note("minor", f"the state member `{name}` was removed")


def _member(comparison: Comparison, old: Any, new: Any) -> Iterator[Note]:
    if not equal(old["default"], new["default"]):
        yield from whole("the default")(comparison.at("default"), old["default"], new["default"])
    before, after = (_without_default(member["schema"]) for member in (old, new))
    here = comparison.at("schema")
    if _is_stored(comparison) and (narrowed := gaps(before, after, new["name"])):
        for gap in narrowed:
            yield here.note("major", f"{gap.at} must now {gap.demand}, or a stored value is lost")
    elif not equal(assertions(before), assertions(after)):
        yield here.note("minor", "the schema changed, and no stored value is lost")
    elif not equal(before, after):
        bump: Bump = "patch" if _is_stored(comparison) else "minor"
        yield here.note(bump, "the annotations of the schema changed")


def _without_default(schema: Any) -> Any:
    return without(schema, "default") if isinstance(schema, dict) else schema


def _is_stored(comparison: Comparison) -> bool:
    """A sub-workflow starts each run from the defaults."""
    return comparison.workflow.depth == 0
